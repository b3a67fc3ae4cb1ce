package birthtime

import (
	"golang.org/x/sys/unix"

	"astore/extract/record"
)

// BornAndChanged returns when a file was made and when its status last changed; 0 where unknown.
func BornAndChanged(path string) (born, changed record.Time) {
	var raw unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_BTIME|unix.STATX_CTIME, &raw) != nil {
		return 0, 0
	}
	timeOf := func(t unix.StatxTimestamp) record.Time { return record.Time(t.Sec*1e3 + int64(t.Nsec)/1e6) }
	if raw.Mask&unix.STATX_BTIME != 0 {
		born = timeOf(raw.Btime)
	}
	return born, timeOf(raw.Ctime)
}
