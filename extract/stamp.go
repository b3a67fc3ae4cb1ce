package extract

import (
	"os"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// stampOf stats a file and its companions.
func stampOf(path string, formats []*source.Format) (record.Stamp, error) {
	stamp, err := stat(path)
	if err != nil {
		return stamp, err
	}
	for _, format := range formats {
		if format.Companions == nil {
			continue
		}
		for _, companion := range format.Companions(path) {
			if other, err := stat(companion); err == nil {
				stamp.Companions = stamp.Companions.WithString(companion).
					WithInt(other.Size).WithInt(other.Modified).WithInt(other.Changed).WithInt(other.Inode)
			}
		}
	}
	return stamp, nil
}

func stat(path string) (record.Stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return record.Stamp{}, err
	}
	if !info.Mode().IsRegular() {
		return record.Stamp{}, source.ErrNotRegular
	}
	stamp := record.Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	stamp.Changed, stamp.Inode = changeAndInode(info)
	return stamp, nil
}
