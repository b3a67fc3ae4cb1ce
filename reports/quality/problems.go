// Package quality takes a ledger, and returns reports on how far it can be trusted: what could not be
// read, what each client's files gave, and which files it was made from.
package quality

import (
	"fmt"
	"slices"

	"astore/extract/record"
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
	Advice
}

// NewProblems lists problems.
func NewProblems(problems []record.Problem) *Problems {
	list := make([]Problem, len(problems))
	for i, problem := range problems {
		list[i] = Problem{Path: problem.Path, Code: problem.Code, Message: problem.Message, Advice: AdviceFor(problem)}
		if problem.Line > 0 {
			list[i].Line = new(problem.Line)
		}
	}
	return &Problems{Problems: list}
}

// Table lays out the answer.
func (p *Problems) Table() render.Table {
	var notes []string
	for _, problem := range p.Problems {
		if note := problem.Code + ": " + problem.Effect + " " + problem.Remedy; !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return problemsTable(p.Problems).WithNotes(notes...).IfEmpty("No problems.")
}

// problemsTable keeps every value whole, so that a path can be copied.
func problemsTable(problems []Problem) render.Table {
	return render.NewTable(problems,
		render.TextColumn("path", "path", func(p Problem) string { return p.Path }).NoWrap(),
		render.NumberColumn("line", "line", Problem.lineCell),
		render.TextColumn("code", "code", func(p Problem) string { return p.Code }).NoWrap(),
		render.TextColumn("cause", "message", func(p Problem) string { return p.Message }).NoWrap(),
	)
}

func (p Problem) lineCell() render.Cell {
	if p.Line == nil {
		return render.Cell{}
	}
	return render.TextCell(fmt.Sprint(*p.Line))
}
