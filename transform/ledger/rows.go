package ledger

import "astore/extract/record"

// Dimensions say where and with what something was done. Rows share them by number.
type Dimensions struct {
	Host    string `db:"host"`
	Folder  string `db:"folder"`
	Project string `db:"project"`
	Branch  string `db:"branch"`
	Model   string `db:"model"`
	record.Attributes
}

// Attribution says whom a counted thing belongs to, and when it happened.
type Attribution struct {
	Session    SessionNo    `db:"session_no"`
	Dimensions DimensionsNo `db:"place_no"`
	Time       record.Time  `db:"time"`
}

// At returns the same attribution at another time.
func (a Attribution) At(time record.Time) Attribution {
	a.Time = time
	return a
}

// Usage is one response, counted once.
type Usage struct {
	Attribution
	// Key is the same in every store that has the response and knows the same founder of its family.
	Key record.Key `db:"key"`
	record.UsageAmounts
	// LedgerOnly means that no file holds it any more.
	LedgerOnly     bool           `db:"ledger_only"`
	CacheMissCause CacheMissCause `db:"cache_miss_cause"`
	// CacheMissTokens were sent again although the cache should have had them. It is 0 without a miss.
	CacheMissTokens int64 `db:"cache_miss_tokens"`
}

// CacheMissCause is why a response missed the cache. The schema's macro cache_miss_cause names each.
type CacheMissCause uint8

// The causes. RecordedMiss is the one that the response's CacheMissReason names.
const (
	NoMiss CacheMissCause = iota
	RecordedMiss
	ModelChangeMiss
	CompactionMiss
	ExpiryMiss
	UnknownMiss
)

// ToolCall is one call, counted once.
type ToolCall struct {
	Attribution
	Name record.KindID `db:"kind_id"`
	// ToolResult joins all its results. DurationMs is the client's figure, else the time from call to result.
	record.ToolResult
}

// Detail is a quota reading, a limit hit or a commit, counted once. Its fields are those of record.DetailValues.
type Detail struct {
	Attribution
	Type          record.DetailType `db:"type"`
	Name          string            `db:"name"`
	WindowMinutes int32             `db:"window_minutes"`
	UsedPercent   float64           `db:"used_percent"`
	ResetsAt      record.Time       `db:"resets_at"`
}

// ClientTotal sets a client's own running total of a session beside the requests that it recorded.
type ClientTotal struct {
	SessionID string      `db:"session_id"`
	Provider  string      `db:"provider"`
	Time      record.Time `db:"time"`
	// Tokens and Cost, in US dollars, are the client's figures.
	Tokens int64   `db:"tokens"`
	Cost   float64 `db:"cost" null:"zero"`
	// InheritedTokens is the part of the total that the session took over from its ancestors.
	InheritedTokens int64 `db:"inherited_tokens"`
	// CountedTokens are the session's own, with those of its sub-agents if the total includes them.
	CountedTokens int64 `db:"counted_tokens"`
	// GapTokens is what is left of the total: requests that no row records. It is never negative.
	GapTokens int64 `db:"gap_tokens"`
}

// InheritedRows is a run of a file's rows that another row owns. It starts at Position.
type InheritedRows struct {
	record.Position
	LastRow int32 `db:"last_row_number"`
	// Owner is the file's own session where a row is repeated within that session.
	Owner SessionNo `db:"owner_no"`
}

// Compaction is a compaction of a session's context, counted once.
type Compaction struct {
	SessionID string      `db:"session_id"`
	Time      record.Time `db:"time"`
	Row       int32       `db:"row_number"`
	// Trigger is "auto" or "manual". It and the sizes of the context are zero when not recorded.
	Trigger      string `db:"trigger"`
	TokensBefore int64  `db:"tokens_before" null:"zero"`
	TokensAfter  int64  `db:"tokens_after" null:"zero"`
}
