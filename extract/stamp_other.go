//go:build !linux && !darwin

package extract

import "io/fs"

// Other systems give neither without opening the file, so size and modification time decide.
func changeAndInode(fs.FileInfo) (changed, inode int64) { return 0, 0 }
