package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// tokenCountPath matches the end of a path of field names, such as usage.input or promptTokenCount.
// Limits and sizes, such as max_output_tokens and tokensBefore, do not match.
var tokenCountPath = regexp.MustCompile(`(?i)(^|\.)(` +
	`(total_?)?(input|output|prompt|completion|candidates|cache[a-z_]*)_?tokens?_?(count)?|` +
	`tokens?_?(in|out|input|output)|` +
	`(\w*usage|tokens)\.(input|output|prompt|completion))$`)

// IsTokenCount reports whether a column, or a dotted path of fields, is named like a count of billed tokens.
func IsTokenCount(path string) bool { return tokenCountPath.MatchString(path) }

// UnknownRow says that the parser does not know the current row's type. That is a problem only if
// the row has token counts.
func (s *Sink) UnknownRow(kind []byte) { s.UnknownValue(string(kind), s.rowText) }

// UnknownValue is UnknownRow for JSON that is not the current row, such as a database's cell.
func (s *Sink) UnknownValue(kind string, value []byte) {
	var scanner jscan.Scanner
	scanner.Reset(value)
	if field := findTokenCount(&scanner, nil); field != "" {
		s.UnreadUsage(kind, field)
	}
}

// UnreadUsage reports a row type or table with token counts that are not read, once for each file.
func (s *Sink) UnreadUsage(kind, field string) {
	kind = record.Label(kind)
	hash := record.HashOf([]byte(kind))
	if slices.Contains(s.unreadKinds, hash) || len(s.unreadKinds) >= maxProblems {
		return
	}
	s.unreadKinds = append(s.unreadKinds, hash)
	const message = "%q has token counts in %q that astore does not read, so totals may be too low"
	s.Problem(CodeUnreadUsage, fmt.Sprintf(message, kind, field))
}

// findTokenCount returns the first token count above 0 in a value, as its name and its object's.
// Names further up are left out, since they can be ids or paths.
func findTokenCount(scanner *jscan.Scanner, names []string) (found string) {
	switch scanner.Peek() {
	case '{':
		for key := range scanner.Fields() {
			if found == "" {
				found = findTokenCount(scanner, append(names, string(key)))
			}
		}
	case '[':
		for range scanner.Elements() {
			if found == "" {
				found = findTokenCount(scanner, names)
			}
		}
	case '"':
		scanner.Skip()
	default:
		count, isNumber := scanner.Float()
		if isNumber && count > 0 && len(names) > 0 {
			found = tokenCountName(names)
		}
	}
	return found
}

func tokenCountName(names []string) string {
	for length := 1; length <= min(2, len(names)); length++ {
		if path := strings.Join(names[len(names)-length:], "."); IsTokenCount(path) {
			return record.Label(path)
		}
	}
	return ""
}
