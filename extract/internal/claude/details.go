package claude

import (
	"bytes"
	"net/http"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// outcome is what toolUseResult says of the call that its row answers.
type outcome struct {
	isNewFile bool
	// content is still escaped. It is the text of a new file, or anything else.
	content        []byte
	added, removed int32
	durationMs     int32
	commit         []byte
}

func (o *outcome) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			o.isNewFile = string(s.Raw()) == "create"
		case "content":
			o.content = s.Raw()
		case "structuredPatch":
			for range s.Elements() {
				s.Within("lines", func() { o.scanHunk(s) })
			}
		case "durationMs", "totalDurationMs":
			o.durationMs = s.SmallCount()
		case "gitOperation":
			s.Within("commit", func() {
				s.Within("sha", func() { o.commit = s.Raw() })
			})
		}
	}
}

func (o *outcome) scanHunk(s *jscan.Scanner) {
	for range s.Elements() {
		switch line := s.Raw(); {
		case jscan.HasPrefix(line, "+"):
			o.added++
		case jscan.HasPrefix(line, "-"):
			o.removed++
		}
	}
}

// addTo completes the result that a block gave.
func (o *outcome) addTo(result *record.ToolResult) {
	result.DurationMs = o.durationMs
	result.LinesAdded = o.added
	result.LinesRemoved = o.removed
	if o.isNewFile {
		result.LinesAdded = source.TextLines(o.content)
	}
}

func (o *outcome) hasCommit() bool {
	return len(o.commit) > 0 && len(bytes.Trim(o.commit, "0123456789abcdef")) == 0
}

// unnamedLimit is the client's word for a limit whose window it did not record.
const unnamedLimit = "rate_limit"

// scanDetail reads a field of the rows that record a compaction, a limit hit or a running total.
func scanDetail(key []byte, s *jscan.Scanner, detail *record.DetailValues) {
	switch string(key) {
	case "compactMetadata":
		scanCompaction(s, detail)
	case "error":
		scanError(s, detail)
	case "totalCostUSD":
		detail.Cost = s.Cost()
	case "modelUsage":
		detail.Type = record.ClientTotal
		detail.Name = record.TotalWithInherited
		for range s.Fields() {
			detail.Tokens += sumModelUsage(s)
		}
	}
}

func scanCompaction(s *jscan.Scanner, detail *record.DetailValues) {
	detail.Type = record.CompactionSizes
	for key := range s.Fields() {
		switch string(key) {
		case "trigger":
			detail.Name = s.Name()
		case "preTokens":
			detail.Tokens = int64(s.SmallCount())
		case "postTokens":
			detail.TokensAfter = int64(s.SmallCount())
		}
	}
}

// scanError reads the object of a retry, or the word of a request that was given up.
func scanError(s *jscan.Scanner, detail *record.DetailValues) {
	hit := record.DetailValues{Type: record.LimitHit, Name: unnamedLimit}
	if s.Peek() == '"' {
		if string(s.Raw()) == unnamedLimit {
			*detail = hit
		}
		return
	}
	isRefused := false
	for key := range s.Fields() {
		switch string(key) {
		case "status":
			isRefused = s.SmallCount() == http.StatusTooManyRequests
		case "rateLimits":
			scanLimit(s, &hit)
		}
	}
	if isRefused {
		*detail = hit
	}
}

func scanLimit(s *jscan.Scanner, hit *record.DetailValues) {
	for key := range s.Fields() {
		switch string(key) {
		case "rateLimitType":
			hit.Name = s.Name()
		case "resetsAt":
			seconds, _ := s.Float()
			hit.ResetsAt = record.EpochTime(seconds)
		}
	}
	// A limit of one model has a suffix, as in seven_day_opus.
	switch {
	case strings.HasPrefix(hit.Name, "five_hour"):
		hit.WindowMinutes = 5 * 60
	case strings.HasPrefix(hit.Name, "seven_day"):
		hit.WindowMinutes = 7 * 24 * 60
	}
}

func sumModelUsage(s *jscan.Scanner) (tokens int64) {
	for key := range s.Fields() {
		switch string(key) {
		case "inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens":
			tokens += s.Count()
		}
	}
	return tokens
}

// recordDetails hands on the details of the current row.
func (p *parser) recordDetails(event record.Key) {
	r := &p.row
	if r.outcome.hasCommit() {
		commit := record.DetailValues{Type: record.CommitMade, Name: string(r.outcome.commit)}
		p.sink.Detail(commitKeys.WithInt(int64(event)), commit)
	}
	if string(r.kind) == "user" || r.isResponse(r.kind) {
		p.state.IsRefused = false
	}
	switch r.detail.Type {
	case record.CompactionSizes:
		p.sink.Detail(event, r.detail)
	case record.ClientTotal:
		if string(r.kind) == "cost-state" {
			p.sink.Detail(totalKeys.WithString(p.sink.Session.Identity), r.detail)
		}
	case record.LimitHit:
		if !p.state.IsRefused {
			p.sink.Detail(event, r.detail)
		}
		p.state.IsRefused = true
	}
}
