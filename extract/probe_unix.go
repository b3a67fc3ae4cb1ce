//go:build unix

package extract

import (
	"errors"
	"syscall"
)

// probe sends signal 0, which checks for the process and delivers nothing.
func probe(pid int) error { return syscall.Kill(pid, 0) }

func isNoSuchProcess(err error) bool { return errors.Is(err, syscall.ESRCH) }
