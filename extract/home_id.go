package extract

import (
	"os"
	"strconv"

	"astore/extract/internal/birthtime"
	"astore/extract/record"
)

// HomeID returns a hash that tells the home's folder from that of any other person or machine. It
// needs no file of astore's, so it outlasts a reinstall. It is empty where the system shows too little.
func (s Scope) HomeID() string {
	info, err := os.Stat(s.Home.Dir)
	if err != nil {
		return ""
	}
	_, inode := changeAndInode(info)
	if inode == 0 {
		return ""
	}
	born, _ := birthtime.BornAndChanged(s.Home.Dir)
	var machine string
	if born == 0 {
		// Some systems change their name with the network, so it is only the second choice.
		machine, _ = os.Hostname()
	}
	return record.PublicID("home", s.Home.Dir, strconv.FormatInt(inode, 10), strconv.FormatInt(int64(born), 10), machine)
}

// IsFileOfHome reports whether a client's file lies in the home just as it was recorded, down to its
// inode and times. No copy of it does.
func (s Scope) IsFileOfHome(file *record.File) bool {
	return file.RootKind == record.Live && isBelow(file.Path, s.Home.Dir) && IsAsRead(file)
}

// CanReadAgain reports whether a file that was read is still there, and has not been cut short since.
func CanReadAgain(file *record.File) bool {
	now, err := stat(file.Path)
	return err == nil && !file.Unreadable && now.Size >= file.Size
}
