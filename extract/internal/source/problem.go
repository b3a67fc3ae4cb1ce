package source

import (
	"errors"
	"fmt"
	"io/fs"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// Problem codes. Scripts match on them, so they do not change.
const (
	CodeUnreadable   = "unreadable"
	CodeNotRegular   = "not_regular_file"
	CodeInvalidJSON  = "invalid_json"
	CodeCutRow       = "cut_row"
	CodeSplitRow     = "split_row"
	CodeTooLarge     = "too_large"
	CodeTooDeep      = "too_deep"
	CodeBadTime      = "bad_time"
	CodeBadCount     = "bad_count"
	CodeBadRecord    = "bad_record"
	CodeBadArchive   = "bad_compression"
	CodeBadEncoding  = "bad_encoding"
	CodeUnreadUsage  = "unread_usage"
	CodeManyProblems = "more_problems"
)

// maxProblems bounds the problems listed for one reading, so that a file of garbage stays cheap.
const maxProblems = 1000

// Fault is an error with a problem code, for a Read function to return.
type Fault struct{ Code, Message string }

func (f Fault) Error() string { return f.Message }

// Problem reports the current row. The message must not quote it.
func (s *Sink) Problem(code, message string) { s.ProblemAt(s.Path, s.place.Line, code, message) }

// ProblemAt reports a line of this file or of a companion; line 0 means the whole file.
func (s *Sink) ProblemAt(path string, line int32, code, message string) {
	s.sessions.noteProblem()
	problems := &s.result.Problems
	if len(*problems) >= maxProblems {
		s.worker.unlisted++
		*problems = (*problems)[:maxProblems]
		path = s.Path
		line = 0
		code = CodeManyProblems
		message = fmt.Sprintf("%d more problems in this file are not listed", s.worker.unlisted)
	}
	problem := record.Problem{File: s.result.File.Key, Path: path, Line: line, Code: code, Message: message}
	*problems = append(*problems, problem)
}

// Report records an error as a problem of a whole file.
func (s *Sink) Report(path string, err error) {
	fault := FaultOf(err)
	s.ProblemAt(path, 0, fault.Code, fault.Message)
}

// ReportAnomalies records the counts and times of the current row that the scanner could not use.
func (s *Sink) ReportAnomalies(scanner *jscan.Scanner) {
	if scanner.Anomalies()&jscan.BadCount != 0 {
		s.Problem(CodeBadCount, "a token count is not a whole number from 0 up, so it is taken as 0")
	}
	if scanner.Anomalies()&jscan.BadTime != 0 {
		s.Problem(CodeBadTime, "a time is neither ISO 8601 nor an epoch number, so it is left out")
	}
}

// FaultOf returns an error its problem code and a message that does not repeat the path.
func FaultOf(err error) Fault {
	var fault Fault
	var pathError *fs.PathError
	switch {
	case errors.As(err, &fault):
		return fault
	case errors.Is(err, jscan.ErrCut):
		return Fault{CodeCutRow, err.Error()}
	case errors.Is(err, jscan.ErrSyntax):
		return Fault{CodeInvalidJSON, err.Error()}
	case errors.Is(err, jscan.ErrTooDeep):
		return Fault{CodeTooDeep, err.Error()}
	case errors.Is(err, jscan.ErrTooMany):
		return Fault{CodeTooLarge, err.Error()}
	case errors.As(err, &pathError):
		return Fault{CodeUnreadable, "cannot be read: " + pathError.Err.Error()}
	}
	return Fault{CodeUnreadable, "cannot be read: " + err.Error()}
}
