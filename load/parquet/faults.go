package parquet

import (
	"errors"
	"fmt"
)

// The codes of the problems that an export can have.
const (
	codeIncomplete = "incomplete_export"
	codeDamaged    = "damaged_export"
	codeNewer      = "newer_export"
	codeForeign    = "foreign_export"
	codeUnreadable = "unreadable"
)

// exportFault is why an export cannot be used.
type exportFault struct{ code, reason string }

func (f exportFault) Error() string { return f.reason }

func faultf(code, format string, args ...any) error {
	return exportFault{code: code, reason: fmt.Sprintf(format, args...)}
}

// codeOf returns the code of the problem that an error is.
func codeOf(err error) string {
	if fault, isFault := errors.AsType[exportFault](err); isFault {
		return fault.code
	}
	return codeUnreadable
}
