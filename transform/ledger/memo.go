package ledger

import "astore/extract/record"

// Memo is what one derivation leaves for the next: all that it took from the rows, at the level of
// sessions. Its numbers are those of the ledger that it belongs to.
type Memo struct {
	Summaries []Summary `table:"internal.row_summaries"`
	// SessionMemos are indexed by SessionNo, and PlaceSerials by DimensionsNo.
	SessionMemos []SessionMemo `table:"internal.session_memos"`
	PlaceSerials []PlaceSerial `table:"internal.place_serials"`
	Visits       []Visit       `table:"internal.visits"`
	HeldEndings  []HeldEnding  `table:"internal.held_endings"`

	// The rest is stored with the ledger.
	Sessions     []Session     `table:"sessions,recorded"`
	Dimensions   []Dimensions  `table:"internal.places,recorded"`
	Compactions  []Compaction  `table:"compactions,recorded"`
	ClientTotals []ClientTotal `table:"client_totals,recorded"`
}

// Summary is all that is needed of one observation's rows to place it among the sessions.
type Summary struct {
	Observation record.Key  `db:"observation_key"`
	Events      int32       `db:"event_count"`
	TimedEvents int32       `db:"timed_event_count"`
	First       record.Time `db:"first_event_at"`
	Last        record.Time `db:"last_event_at"`
	// FirstModel is the first model that an event names, in file order.
	FirstModel string `db:"first_model"`
	// Cwds are the folders that its rows name, as written.
	Cwds []string `db:"cwds"`
	// HasUsage means that it has a usage record, and HasCacheReads that one of them read from the cache.
	HasUsage      bool `db:"has_usage"`
	HasCacheReads bool `db:"has_cache_reads"`
	// TotalKeys are the keys of its usage records that are for a whole session.
	TotalKeys []record.Key `db:"total_keys"`

	// Fingerprint is that of the RowTally of the rows that were summed up.
	Fingerprint record.Key `db:"fingerprint"`
	// Group is the same for all observations that shared keys connect. It is 0 for one that shares none.
	Group record.Key `db:"group_key"`
}

// SessionMemo is what is kept of a session beside its row in the ledger.
type SessionMemo struct {
	// Serial takes the place of the SessionNo in stored rows. It lasts until they are derived again.
	Serial SessionNo `db:"serial"`
	// InputHash is the hash of the cluster in which the session was counted.
	InputHash record.Key `db:"input_hash"`
	// LastMessage is the key of the last message in its best file, or 0.
	LastMessage     record.Key  `db:"last_message_key"`
	LastMessageTime record.Time `db:"last_message_time"`
	// RecoveredParent is the id of the session whose history it begins with, if no file names a parent.
	RecoveredParent   string          `db:"recovered_parent_id"`
	RecoveredRelation record.Relation `db:"recovered_relation"`
	RecoveredTime     record.Time     `db:"recovered_time"`
}

// PlaceSerial takes the place of a DimensionsNo in stored rows. It stays the same from run to run.
type PlaceSerial struct {
	Serial DimensionsNo `db:"serial"`
}

// Visit says that a session owns something with certain dimensions.
type Visit struct {
	Session    SessionNo    `db:"session_no"`
	Dimensions DimensionsNo `db:"place_no"`
	// First and Last span its intervals there, leaving out idle time. They are zero without any.
	First record.Time `db:"first_time"`
	Last  record.Time `db:"last_time"`
	// IsActive means that it has a response or active time there.
	IsActive bool `db:"is_active"`
}

// HeldEnding says that a session's best file has a message that is some session's last.
type HeldEnding struct {
	Session SessionNo  `db:"session_no"`
	Message record.Key `db:"message_key"`
}

// RowTally describes the stored rows of one observation, in all tables.
type RowTally struct {
	Rows int64
	// Fingerprint changes when rows are removed, or moved to another pass.
	Fingerprint record.Key
	// HasNewRows means that rows were added since the memo was stored.
	HasNewRows bool
	// Offset says where the rows begin in the store. Reading in this order is fastest.
	Offset int64
}

// HeldKey says that an observation has a row with a key.
type HeldKey struct {
	Observation record.Key `db:"observation_key"`
	Key         record.Key `db:"key"`
}
