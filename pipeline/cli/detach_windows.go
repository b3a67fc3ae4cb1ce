package cli

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached lets a child outlive its parent's console, and opens no window for it.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
