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
	// ClientCost is the client's own estimate in US dollars, or 0 without one.
	ClientCost float64 `db:"client_cost"`
	// WholeSession marks a total that is known only for the session as a whole.
	WholeSession bool `db:"whole_session"`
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

// ToolUse is a tool call, or the news that a call failed. Both carry the call's key.
type ToolUse struct {
	Position
	Key     Key       `db:"key"`
	Time    Time      `db:"time"`
	Context ContextID `db:"context_id"`
	// Name is a kind whose Type is the tool's name. A failure has none.
	Name   KindID `db:"kind_id"`
	Failed bool   `db:"failed"`
}

// Rows is a batch of what transcripts said.
type Rows struct {
	Events []Event
	Usage  []Usage
	Tools  []ToolUse
}

// LargerUsage gives the more complete of two records of one response, whatever their order.
func LargerUsage(a, b UsageAmounts) UsageAmounts {
	order := cmp.Or(
		cmp.Compare(a.Sum(), b.Sum()), cmp.Compare(a.Output, b.Output), cmp.Compare(a.Input, b.Input),
		cmp.Compare(a.CacheWrite, b.CacheWrite), cmp.Compare(a.CacheWrite1h, b.CacheWrite1h),
		cmp.Compare(a.ClientCost, b.ClientCost))
	if order < 0 {
		return b
	}
	return a
}
