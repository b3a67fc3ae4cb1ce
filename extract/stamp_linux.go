package extract

import (
	"io/fs"
	"syscall"
)

func changeAndInode(info fs.FileInfo) (changed, inode int64) {
	if raw, ok := info.Sys().(*syscall.Stat_t); ok {
		return raw.Ctim.Nano(), int64(raw.Ino)
	}
	return 0, 0
}
