package extract

import (
	"errors"
	"syscall"
)

const (
	queryLimitedInformation = 0x1000
	stillActive             = 259
	// errNoSuchProcess is ERROR_INVALID_PARAMETER, which is how OpenProcess says it.
	errNoSuchProcess = syscall.Errno(87)
)

// probe asks for the exit code too, since a process can be opened for as long as anyone holds it.
func probe(pid int) error {
	process, err := syscall.OpenProcess(queryLimitedInformation, false, uint32(pid))
	if err != nil {
		return err
	}
	defer syscall.CloseHandle(process)
	var code uint32
	if err = syscall.GetExitCodeProcess(process, &code); err == nil && code != stillActive {
		return errNoSuchProcess
	}
	return err
}

func isNoSuchProcess(err error) bool { return errors.Is(err, errNoSuchProcess) }
