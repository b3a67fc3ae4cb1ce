package kimi

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	kind             []byte
	time             record.Time
	promptID, origin []byte
	model, effort    []byte
	profile, cwd     []byte
	amounts          record.UsageAmounts
	trigger          []byte
	tokensBefore     int64
	tokensAfter      int64
	event            loopEvent
}

// loopEvent is a step of the agent's loop, such as a tool call.
type loopEvent struct {
	kind, uuid, parentUUID, tool []byte
	result                       record.ToolResult
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{}
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			r.kind = s.Bytes()
		case "time", "created_at":
			r.time = s.Time()
		case "promptId":
			r.promptID = s.Bytes()
		case "origin":
			s.Within("kind", func() { r.origin = s.Bytes() })
		case "model":
			r.model = s.Bytes()
		case "thinkingEffort":
			r.effort = s.Bytes()
		case "profileName":
			r.profile = s.Bytes()
		case "environmentDisclosure":
			s.Within("cwd", func() { r.cwd = s.Bytes() })
		case "usage":
			r.amounts = scanUsage(s)
		case "source":
			r.trigger = s.Bytes()
		case "tokensBefore":
			r.tokensBefore = s.Count()
		case "tokensAfter":
			r.tokensAfter = s.Count()
		case "event":
			r.event.scan(s)
		}
	}
	return r.kind != nil && r.time != 0
}

func scanUsage(s *jscan.Scanner) (amounts record.UsageAmounts) {
	for key := range s.Fields() {
		switch string(key) {
		case "inputOther":
			amounts.Input = s.Count()
		case "output":
			amounts.Output = s.Count()
		case "inputCacheRead":
			amounts.CacheRead = s.Count()
		case "inputCacheCreation":
			amounts.CacheWrite = s.Count()
		}
	}
	return amounts
}

func (e *loopEvent) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			e.kind = s.Bytes()
		case "uuid":
			e.uuid = s.Bytes()
		case "parentUuid":
			e.parentUUID = s.Bytes()
		case "name":
			e.tool = s.Bytes()
		case "result":
			e.scanResult(s)
		}
	}
}

func (e *loopEvent) scanResult(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "isError":
			e.result.Failed = s.Bool()
		case "durationMs":
			e.result.DurationMs = s.SmallCount()
		case "output":
			e.result.ResultBytes = source.ResultSize(s)
		}
	}
}
