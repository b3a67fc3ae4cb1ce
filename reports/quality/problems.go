package quality

import (
	"strconv"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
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
func (p *Problems) Table() render.Table {
	s := render.NewSheet(
		render.TextField("path", "path", func(p Problem) render.Cell { return render.TextCell(p.Path) }),
		render.NumberField("line", "line", func(p Problem) render.Cell {
			if p.Line == nil {
				return render.Cell{}
			}
			return render.TextCell(strconv.Itoa(int(*p.Line)))
		}),
		render.TextField("code", "code", func(p Problem) render.Cell { return render.TextCell(p.Code) }),
		render.TextField("cause", "message", func(p Problem) render.Cell { return render.TextCell(p.Message) }))
	if s.IsWhole = true; len(p.Problems) == 0 {
		return s.Table("No problems.")
	}
	return s.Add(render.PlainLine, p.Problems...).Table()
}
