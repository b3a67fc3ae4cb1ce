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
	table := Table{Columns: []Column{{"path", false}, {"line", true}, {"code", false}, {"cause", false}}}
	for _, problem := range p.Problems {
		line := ""
		if problem.Line != nil {
			line = strconv.Itoa(int(*problem.Line))
		}
		table.Rows = append(table.Rows, []string{problem.Path, line, problem.Code, problem.Message})
	}
	if len(p.Problems) == 0 {
		return Table{Notes: []string{"No problems."}}
	}
	return table
}
