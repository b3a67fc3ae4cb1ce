package record

// SidecarRecords are the records of the small files beside the transcripts: manifests, sidecars and the
// like. Such a file is always read whole, and replaces what it said before. The list of tables in
// package inventory says in which of them a record that has left its file stays, because it is history.
//
// Every element type embeds SourceLine.
type SidecarRecords struct {
	Relocations  []Relocation  `table:"internal.relocations"`
	LineageNames []LineageName `table:"internal.lineage_names"`
	Titles       []Title       `table:"internal.titles"`
	ArtifactRecords
	IdentityRecords
	LineageRecords
	AgentRecords
	AccountRecords
	TombstoneRecords
}

// SourceLine says where a sidecar record was read.
type SourceLine struct {
	File Key    `db:"file_key"`
	Path string `db:"path"`
	Line int32  `db:"line"`
	// Key identifies the record across edits and copies of its file.
	Key Key `db:"key"`
}

// Relocation is a manifest's record of a session file being copied to another folder.
type Relocation struct {
	SourceLine
	Provider string   `db:"provider"`
	Time     Time     `db:"time"`
	Relation Relation `db:"relation"`
	FromCwd  string   `db:"from_cwd"`
	ToCwd    string   `db:"to_cwd"`
	// Source and Destination are paths as written; the Refs are their FileRefs.
	Source         string `db:"source_path"`
	Destination    string `db:"destination_path"`
	SourceRef      string `db:"source_ref"`
	DestinationRef string `db:"destination_ref"`
	SourceID       string `db:"source_session_id"`
	DestinationID  string `db:"destination_session_id"`
	Parent         string `db:"parent_path"`
	// Replacements is how often the old folder was replaced in the copy, or -1 when not recorded.
	Replacements int64  `db:"replacements"`
	Mode         string `db:"mode"`
	Operation    string `db:"operation"`
	Tool         string `db:"tool"`
	BatchID      string `db:"batch_id"`
	SourceRepo   string `db:"source_repo"`
	TargetRepo   string `db:"target_repo"`
	Confidence   string `db:"confidence"`
	SourceLines  int64  `db:"source_lines"`
	SourceBytes  int64  `db:"source_bytes"`
}

// LineageName is a name that a person gave to a chain of moved sessions.
type LineageName struct {
	SourceLine
	Provider   string `db:"provider"`
	Name       string `db:"name"`
	Root       string `db:"root_path"`
	Current    string `db:"current_path"`
	RootRef    string `db:"root_ref"`
	CurrentRef string `db:"current_ref"`
	SessionID  string `db:"session_id"`
	Created    Time   `db:"created"`
	Updated    Time   `db:"updated"`
	Tool       string `db:"tool"`
}

// Title is a session title that a client keeps outside the transcript. The last one wins.
type Title struct {
	SourceLine
	Provider string `db:"provider"`
	Identity string `db:"identity"`
	Title    string `db:"title"`
}
