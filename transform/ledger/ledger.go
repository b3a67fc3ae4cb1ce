package ledger

import "astore/extract/record"

// Ledger is all that is derived from the facts. It never depends on the runs that came
// before. A new field needs only a table of that name in the schema.
type Ledger struct {
	// Sessions are in order of precedence, ancestors first, and indexed by SessionNo.
	Sessions     []Session     `table:"sessions"`
	Observations []Observation `table:"internal.observation_totals,from=internal.full_observations"`
	Edges        []Edge        `table:"edges"`
	Projects     []Project     `table:"projects"`
	// Dimensions are indexed by DimensionsNo.
	Dimensions   []Dimensions     `table:"internal.places"`
	Compactions  []Compaction     `table:"compactions"`
	ClientTotals []ClientTotal    `table:"client_totals"`
	Problems     []record.Problem `table:"problems"`
	// Kinds name the tools of ToolCalls.
	Kinds []record.Kind `table:"internal.kinds,recorded"`
	// Relocations are the manifests' records as they were read. Edges refer to them by key.
	Relocations []record.Relocation `table:"internal.relocations,recorded"`

	// These are in the order of their sessions, but for Inherited. The store has them as OwnedRows.
	Usage     []Usage
	ToolCalls []ToolCall
	Intervals []Interval
	Details   []Detail
	Inherited []InheritedRows

	Artifacts
	Identities
	Threading
	Roster
	Migrations
}

// SessionNo is a session's index in one ledger. Only Session.ID lasts from run to run.
type SessionNo int32

// DimensionsNo is an index of one ledger's Dimensions.
type DimensionsNo int32

// Session is one conversation, however many files hold it.
type Session struct {
	ID                string `db:"id"`
	Provider          string `db:"provider"`
	ProviderSessionID string `db:"provider_session_id"`
	AgentID           string `db:"agent_id"`
	Title             string `db:"title"`
	IsSubagent        bool   `db:"is_subagent"`
	// ParentID is the session that spawned a sub-agent, if that is known.
	ParentID string `db:"parent_session_id"`
	// AgentType and Entry are the first that its own rows name.
	AgentType string `db:"agent_type"`
	Entry     string `db:"entry"`
	// Top is the session that a sub-agent works for, through any nesting; for others, its own id.
	Top string `db:"top_session_id"`
	// Thread is the id of its logical thread, and Agent that of the managed agent that ran it, if any.
	Thread string `db:"thread_id"`
	Agent  string `db:"managed_agent_id"`
	// Dimensions is where the session began.
	Dimensions DimensionsNo `db:"place_no"`
	Folder     string       `db:"folder"`
	Project    string       `db:"project"`
	Host       string       `db:"host"`
	// Observation and Path are those of the best file to show or resume.
	Observation record.Key `db:"observation_key"`
	Path        string     `db:"path"`
	// Present means that a file still holds it. A session that a manifest names but that was never
	// read has no rows.
	Present bool `db:"present"`
	// Start and End span the rows that the session owns.
	Start record.Time `db:"start_time"`
	End   record.Time `db:"end_time"`

	// Events, like the counts after it, is of the rows that the session owns.
	Events      int32 `db:"event_count"`
	TimedEvents int32 `db:"timed_event_count"`
	// LedgerOnlyEvents are held by no file any more.
	LedgerOnlyEvents int32 `db:"ledger_only_event_count"`
	Messages         int32 `db:"message_count"`
	Prompts          int32 `db:"prompt_count"`
	ToolCalls        int32 `db:"tool_call_count"`

	// InheritedEvents and InheritedTokens are copied history, which counts in another session.
	InheritedEvents int32 `db:"inherited_event_count"`
	InheritedTokens int64 `db:"inherited_tokens"`
	// HasUsage is false when no file has a usage record, so that the tokens are unknown.
	HasUsage bool `db:"has_usage"`
	// HasPartialUsage means that one of its responses is known to lack a part of what was billed.
	HasPartialUsage bool `db:"has_partial_usage"`
	// LargestContext is the most tokens that one of its requests sent, or 0 if that is unknown.
	LargestContext int64 `db:"largest_context" null:"zero"`
}

// Observation is a session as one file holds it.
type Observation struct {
	record.Observation
	SessionID string `db:"session_id"`
	// Present means that the file exists and still holds the session.
	Present bool   `db:"present"`
	Host    string `db:"host"`
	// First, Last and the counts are of all its rows, copied ones included.
	First       record.Time `db:"first_event_at"`
	Last        record.Time `db:"last_event_at"`
	Events      int32       `db:"event_count"`
	TimedEvents int32       `db:"timed_event_count"`

	Path     string          `db:"path"`
	Root     string          `db:"root"`
	RootKind record.RootKind `db:"root_kind"`
	Size     int64           `db:"size"`
	Modified record.Time     `db:"modified_at"`
	Lines    int32           `db:"line_count"`
	SHA256   string          `db:"sha256"`
}

// Edge says that the target session came from the source.
type Edge struct {
	ID         string          `db:"id"`
	Source     string          `db:"source_session_id"`
	Target     string          `db:"target_session_id"`
	Type       record.Relation `db:"type"`
	Time       record.Time     `db:"time"`
	Confidence string          `db:"confidence"`
	Provenance string          `db:"provenance"`
	// Move is the key of the manifest record behind the edge, if there is one.
	Move record.Key `db:"relocation_key"`
}

// Degrees of confidence.
const (
	Authoritative = "authoritative"
	High          = "high"
	Medium        = "medium"
	Low           = "low"
)

// SessionsByID indexes the sessions.
func (l *Ledger) SessionsByID() map[string]*Session { return sessionsByID(l.Sessions) }

func sessionsByID(sessions []Session) map[string]*Session {
	byID := make(map[string]*Session, len(sessions))
	for i := range sessions {
		byID[sessions[i].ID] = &sessions[i]
	}
	return byID
}

// Migrations are the account migrations of agents-cli.
type Migrations struct {
	AccountMigrations []record.AccountMigration `table:"internal.account_migrations,recorded"`
}

// SharedEvents is the provenance of an edge that no file states: the target begins with the source's events.
const SharedEvents = "shared-events"
