package storedir

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"astore/load/encode"
)

// Cause drops the operation and the path, often a temporary one, from a system error.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	return err
}

// SyncDir makes renames last through a power cut. Not every system can, and the files are whole
// either way.
func SyncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// SyncFile waits until a file's bytes are on the disk.
func SyncFile(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// MakePrivate lets only the owner read a file that a library made.
func MakePrivate(path string) error { return os.Chmod(path, fileMode) }

// CopyFile makes a private copy of a file. It does not wait for the disk.
func CopyFile(from, to string) error {
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, fileMode)
	if err != nil {
		return err
	}
	return errors.Join(FileContent(from)(target), target.Close())
}

// FileContent is what another file holds.
func FileContent(path string) encode.Content {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}
}

// appendLines adds lines to a file in one write, and returns its new size. If the write fails, the
// file is cut back to what it was.
func appendLines(path string, lines []byte) (size int64, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, fileMode)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	// An editor may have left the last line without its end.
	if endsMidLine(file, info.Size()) {
		lines = append([]byte("\n"), lines...)
	}
	if _, err := file.Write(lines); err != nil {
		return 0, errors.Join(err, os.Truncate(path, info.Size()))
	}
	return info.Size() + int64(len(lines)), nil
}

func endsMidLine(file *os.File, size int64) bool {
	var last [1]byte
	_, err := file.ReadAt(last[:], size-1)
	return err == nil && last[0] != '\n'
}
