package reports

import (
	"strconv"

	"astore/extract/record"
	"astore/load"
)

// Problems lists what could not be read.
type Problems struct {
	Problems []Problem `json:"problems"`
}

// Problem is one row or file that could not be read.
type Problem struct {
	Path string `json:"path"`
	// Line is null when the problem concerns the whole file.
	Line    *int32 `json:"line"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

// NewProblems lists problems.
func NewProblems(problems []record.Problem) *Problems {
	var list []Problem
	for _, p := range problems {
		problem := Problem{Path: p.Path, Code: p.Code, Message: p.Message}
		if p.Line > 0 {
			problem.Line = &p.Line
		}
		list = append(list, problem)
	}
	return &Problems{load.List(list)}
}

// Table lays out the answer.
func (p *Problems) Table() Table {
	s := newSheet(
		textField("path", "path", func(p Problem) cell { return textCell(p.Path) }),
		numberField("line", "line", func(p Problem) cell {
			if p.Line == nil {
				return cell{}
			}
			return textCell(strconv.Itoa(int(*p.Line)))
		}),
		textField("code", "code", func(p Problem) cell { return textCell(p.Code) }),
		textField("cause", "message", func(p Problem) cell { return textCell(p.Message) }))
	if s.isWhole = true; len(p.Problems) == 0 {
		return s.table("No problems.")
	}
	return s.add(plainLine, p.Problems...).table()
}
