package copilot

import (
	"math"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	kind, id []byte
	time     record.Time
	// isSubagents marks a row of a sub-agent, and isInjected a user message that nobody typed.
	isSubagents, isInjected bool

	sessionID, version, spawner []byte
	cwd, branch                 []byte
	repository, host            []byte
	agentID, agentName          []byte
	model, effort               []byte
	// hasEffort is also set by a null, which ends the effort in force.
	hasEffort bool

	callID, tool, server []byte
	result               record.ToolResult

	// output and apiCall are a message's.
	output     int64
	apiCall    []byte
	usage      request
	totals     []modelTotal
	compaction compaction
}

// request is the usage of one model call.
type request struct {
	bill          record.UsageAmounts
	id, apiCall   []byte
	model, biller []byte
}

type compaction struct {
	trigger       []byte
	before, after int64
}

// detail takes any trigger but the user's, such as a threshold, for an automatic one.
func (c *compaction) detail() record.DetailValues {
	detail := record.DetailValues{Type: record.CompactionSizes, Tokens: c.before, TokensAfter: c.after}
	switch string(c.trigger) {
	case "":
	case "manual":
		detail.Name = "manual"
	default:
		detail.Name = "auto"
	}
	return detail
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{}
	hasData := false
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			r.kind = s.Bytes()
		case "id":
			r.id = s.Bytes()
		case "timestamp":
			r.time = s.Time()
		case "agentId":
			r.agentID = s.Bytes()
			r.isSubagents = len(r.agentID) > 0 || r.isSubagents
		case "data":
			hasData = true
			for key := range s.Fields() {
				r.scanData(key, s)
			}
		}
	}
	return r.kind != nil && hasData
}

func (r *row) scanData(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "sessionId":
		r.sessionID = s.Bytes()
	case "copilotVersion":
		r.version = s.Bytes()
	case "detachedFromSpawningParentSessionId":
		r.spawner = s.Bytes()
	case "context":
		for key := range s.Fields() {
			r.scanContext(key, s)
		}
	case "model", "newModel", "selectedModel", "currentModel":
		r.model = s.Bytes()
	case "parentToolCallId":
		r.isSubagents = len(s.Bytes()) > 0 || r.isSubagents
	case "source":
		sender := s.Bytes()
		r.isInjected = len(sender) > 0 && string(sender) != "user"
	case "reasoningEffort":
		r.effort = s.Bytes()
		r.hasEffort = true
	case "agentName":
		r.agentName = s.Bytes()
	case "toolCallId":
		r.callID = s.Bytes()
	case "toolName":
		r.tool = s.Bytes()
	case "success":
		r.result.Failed = s.Peek() == 'f'
	case "mcpServerName":
		r.server = s.Bytes()
	case "result":
		s.Within("content", func() { r.result.ResultBytes += source.ResultSize(s) })
	case "error":
		s.Within("message", func() { r.result.ResultBytes += source.ResultSize(s) })
	case "toolTelemetry":
		s.Within("metrics", func() { r.scanToolMetrics(s) })
	case "trigger":
		r.compaction.trigger = s.Bytes()
	case "preCompactionTokens":
		r.compaction.before = s.Count()
	case "postCompactionTokens":
		r.compaction.after = s.Count()
	case "outputTokens":
		r.output = s.Count()
	case "apiCallId":
		r.apiCall = s.Bytes()
	case "usage", "compactionTokensUsed":
		r.usage = scanUsage(s)
	case "modelMetrics":
		for model := range s.Fields() {
			r.totals = append(r.totals, scanTotal(model, s))
		}
	default:
		r.scanContext(key, s) // A change of context has these fields at its top.
	}
}

func (r *row) scanContext(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "cwd":
		r.cwd = s.Bytes()
	case "branch":
		r.branch = s.Bytes()
	case "repository":
		r.repository = s.Bytes()
	case "repositoryHost":
		r.host = s.Bytes()
	}
}

func scanTotal(model []byte, s *jscan.Scanner) modelTotal {
	total := modelTotal{Model: record.Clean(string(model), record.MaxName)}
	for key := range s.Fields() {
		switch string(key) {
		case "requests":
			s.Within("count", func() { total.Requests = s.Count() })
		case "usage":
			total.Tokens = scanUsage(s).bill.Tokens
		}
	}
	return total
}

var (
	githubBiller = []byte("github")
	ownKeyBiller = []byte("byok")
)

// scanUsage reads counts in which input includes both cache counts, and output reasoning.
func scanUsage(s *jscan.Scanner) (r request) {
	for key := range s.Fields() {
		switch string(key) {
		case "inputTokens":
			r.bill.Input = s.Count()
		case "outputTokens":
			r.bill.Output = s.Count()
		case "cacheReadTokens":
			r.bill.CacheRead = s.Count()
		case "cacheWriteTokens":
			r.bill.CacheWrite = s.Count()
		case "reasoningTokens":
			r.bill.Reasoning = s.Count()
		case "maxPromptTokens":
			r.bill.ContextWindow = scanSize(s)
		case "isByok":
			r.biller = githubBiller
			if s.Bool() {
				r.biller = ownKeyBiller
			}
		case "model":
			r.model = s.Bytes()
		case "apiCallId":
			r.apiCall = s.Bytes()
		case "accounting":
			s.Within("usageId", func() { r.id = s.Bytes() })
		}
	}
	r.bill.Input = max(r.bill.Input-r.bill.CacheRead-r.bill.CacheWrite, 0)
	return r
}

func (r *row) scanToolMetrics(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "linesAdded":
			r.result.LinesAdded = scanSize(s)
		case "linesRemoved":
			r.result.LinesRemoved = scanSize(s)
		}
	}
}

func scanSize(s *jscan.Scanner) int32 { return int32(min(s.Count(), math.MaxInt32)) }
