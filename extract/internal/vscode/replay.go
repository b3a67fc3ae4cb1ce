package vscode

import (
	"slices"
	"strconv"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
)

// The kinds of change in a log. Kind 3 removes a value, which takes back nothing that was billed.
const (
	replaceAll = 0
	setValue   = 1
	appendList = 2
	removal    = 3
)

// change is a row of the log.
type change struct {
	kind int
	// path leads to the value, with list positions in decimal.
	path  []string
	value []byte
	// keep is the length that a list is cut to before the append, or -1.
	keep int
}

func (c *change) scan(s *jscan.Scanner) bool {
	*c = change{kind: -1, keep: -1, path: c.path[:0]}
	for key := range s.Fields() {
		switch string(key) {
		case "kind":
			if kind, isNumber := s.Float(); isNumber {
				c.kind = int(kind)
			}
		case "i":
			if length, isNumber := s.Float(); isNumber {
				c.keep = int(length)
			}
		case "v":
			c.value = s.Value()
		case "k":
			for range s.Elements() {
				c.path = append(c.path, scanStep(s))
			}
		}
	}
	return c.kind >= replaceAll
}

func scanStep(s *jscan.Scanner) string {
	if s.Peek() == '"' {
		return s.Name()
	}
	return string(s.Value())
}

// cut returns the part of a list that the change keeps.
func cut[T any](list []T, c *change) []T {
	switch {
	case c.kind == setValue:
		return nil
	case c.keep >= 0 && c.keep < len(list):
		return slices.Clip(list[:c.keep])
	}
	return list
}

// replayer applies a log's changes to a session.
type replayer struct {
	session
	change change
}

func readLog(sink *source.Sink) error {
	log := replayer{session: session{sink: sink}}
	err := sink.ReadLines(&log)
	log.record()
	return err
}

func (r *replayer) Scan(s *jscan.Scanner) bool { return r.change.scan(s) }

func (r *replayer) Apply() {
	c := &r.change
	var value jscan.Scanner
	value.Reset(c.value)
	value.AllowAnyLength()
	switch {
	case c.kind == replaceAll:
		r.scan(&value)
	case c.kind == removal:
	case c.kind != setValue && c.kind != appendList || len(c.path) == 0:
		r.sink.UnknownRow([]byte("kind-" + strconv.Itoa(c.kind)))
	case c.path[0] == "requests":
		r.changeRequests(c.path[1:], &value)
	case len(c.path) == 1:
		r.scanField(c.path[0], &value)
	}
	r.sink.ReportAnomalies(&value)
}

func (r *replayer) changeRequests(path []string, value *jscan.Scanner) {
	if len(path) == 0 {
		r.current = cut(r.current, &r.change)
		r.appendRequests(value)
		return
	}
	index, err := strconv.Atoi(path[0])
	if err != nil || index < 0 || index >= len(r.current) {
		r.sink.Problem(source.CodeBadRecord, "the row changes a request that no earlier row added")
		return
	}
	changed := r.current[index]
	switch {
	case len(path) == 1:
		r.current[index] = r.scanRequest(value)
	case len(path) == 2 && path[1] == "response":
		changed.parts = cut(changed.parts, &r.change)
		changed.appendParts(value)
	case len(path) == 2:
		changed.scanField(path[1], value)
	}
}
