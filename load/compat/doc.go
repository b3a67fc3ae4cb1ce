// Package compat takes a ledger and writes it in the formats of agent-session-store: the store
// export, the graph export, the raw source manifest and the SQLite database.
//
// Those formats have one session per file, under an id that is a hash of its path, while a session
// of the ledger may be in any number of files. An index bridges the two. A builder makes the rows
// of each table from the index, and each export lists the tables that it has.
//
// The views of the store's schema compat state the same tables in SQL, for use without astore. A
// whole-program test compares the two in full.
package compat

// Values that several tables have.
const (
	// generator is named as the maker of all that is derived.
	generator = "astore"
	// derived is the confidence of what astore worked out, and no file said.
	derived = "derived"
	// metadataOnly is the privacy status of what holds no transcript text.
	metadataOnly = "metadata-only"
	// sessionTarget is the target type of a label or of evidence that is about a session.
	sessionTarget = "session"
)
