package record

import "cmp"

// Flags say what a row is, in terms that hold for every provider.
type Flags uint8

const (
	// Message marks a row of the conversation, as opposed to a header or bookkeeping.
	Message Flags = 1 << iota
	// Prompt marks a message that a person, or a program in a person's place, sent.
	Prompt
	// Compaction marks the one row that stands for a compaction of the context.
	Compaction
	// Restamped marks a copied row whose time is that of the copying.
	Restamped
	// Passive marks a row whose time shows no activity, such as one written at shutdown.
	Passive
	// AfterRemoved marks the first row with a time after one that was forgotten or excluded.
	AfterRemoved
)

// Position says where a row was read.
type Position struct {
	Observation Key `db:"observation_key"`
	// Pass counts the times that the file was read from its start. A row of an earlier pass than
	// the file's own has left the file.
	Pass int32 `db:"pass"`
	// Row counts non-blank lines, or the elements of a document, from 1.
	Row int32 `db:"row_number"`
}

// EventHeader is the part of an event that ownership and active time depend on.
type EventHeader struct {
	Position
	Key     Key       `db:"key"`
	Time    Time      `db:"time"`
	Context ContextID `db:"context_id"`
	Flags   Flags     `db:"flags"`
}

// Event is one row of a transcript.
type Event struct {
	EventHeader
	Kind   KindID `db:"kind_id"`
	Bytes  int32  `db:"byte_count"`
	Offset int64  `db:"byte_offset"`
	Hash   Key    `db:"content_hash"`
	// ParserVersion is the version of the format that read the row, or 0 in schema 1. What a later
	// version makes of a row replaces what an earlier one did.
	ParserVersion int32 `db:"parser_version"`
}

// Tokens are four disjoint counts.
type Tokens struct {
	Input      int64 `db:"input" json:"input"`
	Output     int64 `db:"output" json:"output"`
	CacheRead  int64 `db:"cache_read" json:"cacheRead"`
	CacheWrite int64 `db:"cache_write" json:"cacheWrite"`
}

// Sum adds the four counts.
func (t Tokens) Sum() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Add adds other to t, count by count.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.Output += other.Output
	t.CacheRead += other.CacheRead
	t.CacheWrite += other.CacheWrite
}

// UsageAmounts is what one response, or one whole session, used.
type UsageAmounts struct {
	Tokens
	// CacheWrite1h is the part of CacheWrite that was cached for an hour.
	CacheWrite1h int64 `db:"cache_write_1h"`
	// Reasoning is the part of Output that was reasoning, or 0 when it is not recorded.
	Reasoning int64 `db:"reasoning"`
	// WebSearches counts the searches that the server ran, each of which has a fee.
	WebSearches int32 `db:"web_searches"`
	// ContextWindow is the model's limit in tokens, or 0 when it is not recorded.
	ContextWindow int32 `db:"context_window"`
	// ClientCost is the client's own estimate in US dollars, or 0 without one.
	ClientCost float64 `db:"client_cost"`
	// WholeSession marks a total that is known only for the session as a whole.
	WholeSession bool `db:"whole_session"`
	// Partial marks a record that is known to lack a part of what was billed, such as the input.
	Partial bool `db:"partial"`
	// FamilyKey marks a record whose key is unique only among related sessions.
	FamilyKey bool `db:"family_key"`
}

// Usage is a usage record as one file has it. Copies and repeats share a key.
type Usage struct {
	Position
	Key     Key       `db:"key"`
	Time    Time      `db:"time"`
	Context ContextID `db:"context_id"`
	UsageAmounts
}

// ToolUse is a tool call or its result. Both carry the call's key.
type ToolUse struct {
	Position
	Key     Key       `db:"key"`
	Time    Time      `db:"time"`
	Context ContextID `db:"context_id"`
	// Name is a kind with the tool's name and MCP server. A result has none.
	Name KindID `db:"kind_id"`
	// Succeeded marks a result that is no failure. A call has neither this nor Failed.
	Succeeded bool `db:"succeeded"`
	ToolResult
}

// IsResult tells a result from a call.
func (t *ToolUse) IsResult() bool { return t.Failed || t.Succeeded }

// ToolResult is what came of a tool call. A number that is not recorded is 0.
type ToolResult struct {
	Failed bool `db:"failed"`
	// DurationMs is the client's own figure. Without one, the times of call and result give it.
	DurationMs   int32 `db:"duration_ms"`
	ResultBytes  int32 `db:"result_bytes"`
	LinesAdded   int32 `db:"lines_added"`
	LinesRemoved int32 `db:"lines_removed"`
}

// Rows is a batch of what transcripts said.
type Rows struct {
	Events  []Event
	Usage   []Usage
	Tools   []ToolUse
	Details []Detail
}

// Len counts the records of all kinds.
func (r *Rows) Len() int { return len(r.Events) + len(r.Usage) + len(r.Tools) + len(r.Details) }

// Clear empties the batch and keeps its memory.
func (r *Rows) Clear() {
	r.Events = r.Events[:0]
	r.Usage = r.Usage[:0]
	r.Tools = r.Tools[:0]
	r.Details = r.Details[:0]
}

// LargerUsage returns the more complete of two records of one response, whatever their order.
func LargerUsage(a, b UsageAmounts) UsageAmounts {
	order := cmp.Or(
		cmp.Compare(a.Sum(), b.Sum()), cmp.Compare(a.Output, b.Output), cmp.Compare(a.Input, b.Input),
		cmp.Compare(a.CacheWrite, b.CacheWrite), cmp.Compare(a.CacheWrite1h, b.CacheWrite1h),
		cmp.Compare(a.ClientCost, b.ClientCost), cmp.Compare(a.Reasoning, b.Reasoning),
		cmp.Compare(a.WebSearches, b.WebSearches), cmp.Compare(a.ContextWindow, b.ContextWindow))
	if order < 0 || order == 0 && a.Partial {
		return b
	}
	return a
}
