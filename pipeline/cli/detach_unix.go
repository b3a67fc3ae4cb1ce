//go:build unix

package cli

import "syscall"

// detached lets a child outlive a signal to its parent's process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
