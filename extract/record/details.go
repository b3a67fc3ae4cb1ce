package record

// DetailType says what a Detail records, and so which of its values are set.
type DetailType string

// The types of detail.
const (
	// QuotaReading is the state of a rate-limit window. Name is the limit's id; WindowMinutes,
	// UsedPercent and ResetsAt are set.
	QuotaReading DetailType = "quota_reading"
	// LimitHit is a request that a limit refused. Name is the client's word for the limit;
	// WindowMinutes and ResetsAt are set if the client recorded them.
	LimitHit DetailType = "limit_hit"
	// CompactionSizes describes the compaction that its row stands for. Name is the trigger, "auto"
	// or "manual"; Tokens and TokensAfter are the size of the context before and after.
	CompactionSizes DetailType = "compaction"
	// CommitMade is a git commit that the agent made. Name is its hash.
	CommitMade DetailType = "commit"
	// ClientTotal is the client's own running total of a session, in Tokens and Cost. All readings of
	// one total share a key, and the largest counts. Name is TotalWithInherited where the total runs
	// on from a parent into its fork and includes sub-agents, and empty where it is the session's own.
	ClientTotal DetailType = "client_total"
)

// TotalWithInherited is the Name of a ClientTotal that includes inherited history and sub-agents.
const TotalWithInherited = "with_inherited"

// Detail is a fact that only a few rows have. Copies share a key.
type Detail struct {
	Position
	Key     Key       `db:"key"`
	Time    Time      `db:"time"`
	Context ContextID `db:"context_id"`
	DetailValues
}

// DetailValues are what a detail says. A value that is not recorded is zero.
type DetailValues struct {
	Type          DetailType `db:"type"`
	Name          string     `db:"name"`
	WindowMinutes int32      `db:"window_minutes"`
	UsedPercent   float64    `db:"used_percent"`
	ResetsAt      Time       `db:"resets_at"`
	Tokens        int64      `db:"tokens"`
	TokensAfter   int64      `db:"tokens_after"`
	// Cost is in US dollars.
	Cost float64 `db:"cost"`
}
