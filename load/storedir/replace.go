package storedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// MakeFolder makes a private folder in the store's, unless it is there.
func (l *Lock) MakeFolder(name string) error { return os.MkdirAll(l.Path(name), dirMode) }

// LinkFile gives a file a second name, in place of any file of that name. Where the file system has
// no hard links, or the names are on different ones, it copies the file.
func (l *Lock) LinkFile(from, to string) error {
	if err := os.Remove(to); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if os.Link(from, to) == nil {
		return nil
	}
	return l.WriteFile(to, FileContent(from))
}

// StoreFile returns the path of the store's real file, which differs from StorePath if that is a
// symbolic link. The file need not exist, but a link must lead into a folder that does.
func (d Dir) StoreFile() (string, error) {
	target, err := os.Readlink(d.StorePath())
	if isLink := err == nil; !isLink {
		return d.StorePath(), nil
	}
	if resolved, err := filepath.EvalSymlinks(d.StorePath()); err == nil {
		return resolved, nil
	}
	if !filepath.IsAbs(target) {
		// Join would resolve ".." by the text, which is wrong below a linked folder.
		target = string(d) + string(filepath.Separator) + target
	}
	folder, name := filepath.Split(target)
	folder, err = filepath.EvalSymlinks(folder)
	if err != nil {
		return "", fmt.Errorf("%s is a link to %s, whose folder is out of reach; mount it, or remove the link", d.StorePath(), target)
	}
	return filepath.Join(folder, name), nil
}

// MoveInto renames a finished file to a path. If that lies on another file system, it copies the file
// there under a temporary name first.
func (l *Lock) MoveInto(from, to string) error {
	if err := errors.Join(MakePrivate(from), SyncFile(from)); err != nil {
		return err
	}
	if os.Rename(from, to) != nil {
		return l.WriteFile(to, FileContent(from))
	}
	SyncDir(filepath.Dir(to))
	return nil
}
