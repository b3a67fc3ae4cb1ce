package birthtime

import (
	"syscall"

	"astore/extract/record"
)

// BornAndChanged returns when a file was made and when its status last changed; 0 where unknown.
func BornAndChanged(path string) (born, changed record.Time) {
	var raw syscall.Stat_t
	if syscall.Stat(path, &raw) != nil {
		return 0, 0
	}
	return record.Time(raw.Birthtimespec.Nano() / 1e6), record.Time(raw.Ctimespec.Nano() / 1e6)
}
