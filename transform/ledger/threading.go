package ledger

import "astore/extract/record"

// Threading is the logical threads, what to resume, and what people and manifests say about sessions.
// Session ids here are the ledger's, and not the path-hashed aliases.
type Threading struct {
	// Threads are in the order of their first members. Ledger.ThreadMembers gives the members.
	Threads []Thread `table:"threads"`
	// ThreadEdges has one entry for each of the ledger's Edges, at the same index.
	ThreadEdges []ThreadEdge `table:"thread_edges"`
	Marks       []Mark       `table:"marks"`
	Labels      []Label      `table:"labels"`
	// GuessedEdges join no thread, and nothing else is derived from them.
	GuessedEdges []GuessedEdge `table:"guessed_edges"`
	Bursts       []Burst       `table:"work_bursts"`

	// These are as they were read, repeats included.
	Overlays       []record.Overlay        `table:"internal.overlays,recorded"`
	MarkRecords    []record.MarkRecord     `table:"internal.mark_notes,recorded"`
	BackupEvidence []record.BackupEvidence `table:"internal.backup_evidence,recorded"`
	LineageNames   []record.LineageName    `table:"internal.lineage_names,recorded"`
}

// ResumeStatus says how clear it is where a thread goes on.
type ResumeStatus string

// The statuses of a thread.
const (
	// Deterministic means one active session.
	Deterministic ResumeStatus = "deterministic"
	// BranchChoices means several, of which the newest is recommended.
	BranchChoices ResumeStatus = "branch-choices"
	// RecoverableOnly means that what is left was superseded, is marked for deletion, or lies in an
	// archive, in a backup or on another machine.
	RecoverableOnly ResumeStatus = "recoverable-only"
	// NoTarget means that no file is left to resume.
	NoTarget ResumeStatus = "no-target"
)

// Thread is the sessions that are one piece of work, and its resume target.
type Thread struct {
	// ID comes from the client's id of the oldest ancestor that is named, so new members leave it alone.
	ID string `db:"id"`
	// Label is the first title, else the first folder, else the client's id.
	Label string `db:"label"`
	// Name is the pinned lineage name, if all that were given agree.
	Name    string       `db:"name"`
	Members int32        `db:"session_count"`
	Status  ResumeStatus `db:"status"`
	// Recommended is a session whose file exists, or empty. That file is the session's Observation.
	Recommended string `db:"recommended_session_id"`
	// Active and Recoverable are sessions whose files exist, newest first.
	Active      []string `db:"active_session_ids"`
	Recoverable []string `db:"recoverable_session_ids"`
}

// Reasons explains the status, in the words of the compatible exports.
func (t *Thread) Reasons() []string {
	switch t.Status {
	case Deterministic:
		return []string{"one-active-leaf"}
	case BranchChoices:
		return []string{"multiple-active-leaves", "newest-recommended"}
	case RecoverableOnly:
		return []string{"only-recoverable-leaves"}
	default:
		return []string{"no-file-left"}
	}
}

// ThreadRelation is what an edge means for the work.
type ThreadRelation string

// The relations within a thread.
const (
	Continuation    ThreadRelation = "continuation"
	ThreadFork      ThreadRelation = "fork"
	ContextJump     ThreadRelation = "context_jump"
	Delegation      ThreadRelation = "subagent"
	UnknownRelation ThreadRelation = "unknown"
)

// ThreadEdge is what is known of an Edge beyond its own fields.
type ThreadEdge struct {
	EdgeID   string         `db:"edge_id"`
	Thread   string         `db:"thread_id"`
	Relation ThreadRelation `db:"relation"`
	// Reason names the rule that gave the relation.
	Reason string `db:"reason"`
	// Overlay is the key of the overlay behind a curated edge, or 0.
	Overlay record.Key `db:"overlay_key"`
	// ManifestIndex is the position of the edge's record in Ledger.Moves, from 1, or 0.
	ManifestIndex int32 `db:"manifest_index"`
}

// The types of mark that astore gives or acts on. A sidecar may use others.
const (
	Preserve          = "preserve"
	Superseded        = "superseded"
	DeletionCandidate = "deletion_candidate"
	// GrewAfterMove takes the place of Superseded on a move's source that was used afterwards.
	GrewAfterMove = "grew_after_move"
	Restored      = "restored_or_recovered"
)

// Mark is a statement about one file of a session.
type Mark struct {
	ID            string      `db:"id"`
	SessionID     string      `db:"session_id"`
	ObservationID string      `db:"observation_id"`
	Type          string      `db:"type"`
	Label         string      `db:"label"`
	Reason        string      `db:"reason"`
	Replacement   string      `db:"replacement_observation_id"`
	Source        string      `db:"source"`
	Time          record.Time `db:"time"`
	Confidence    string      `db:"confidence"`
	NeedsReview   bool        `db:"manual_review_required"`
	// Note is the key of the MarkRecord or the Relocation behind it, or 0.
	Note record.Key `db:"note_key"`
}

// The types of label, beside those of marks.
const (
	PinnedName      = "pinned_lineage_name"
	PreservedBranch = "preserved_branch"
	// RootLabel comes from a root overlay, and FolderLabel from a session-label.
	RootLabel   = "lineage"
	FolderLabel = "cwd"
)

// Label is a name that a person gave to a session. Titles and folders are in Session.
type Label struct {
	ID        string `db:"id"`
	SessionID string `db:"session_id"`
	// ObservationID is empty when the file that was named has never been read.
	ObservationID string `db:"observation_id"`
	Type          string `db:"type"`
	Value         string `db:"value"`
	Confidence    string `db:"confidence"`
	// Note is the key of the LineageName, Overlay or MarkRecord behind it.
	Note record.Key `db:"note_key"`
}

// GuessedEdge says only that one client's session followed another's in a project.
type GuessedEdge struct {
	ID     string `db:"id"`
	Source string `db:"source_session_id"`
	Target string `db:"target_session_id"`
	// Type is SameFolder or SameRepository.
	Type       record.Relation `db:"type"`
	Time       record.Time     `db:"time"`
	Confidence string          `db:"confidence"`
	Provenance string          `db:"provenance"`
	Project    string          `db:"project"`
}

// The types of guessed edge.
const (
	SameFolder     record.Relation = "same_cwd_temporal"
	SameRepository record.Relation = "same_repo_identity_temporal"
)

// Burst is a run of sessions without a long pause, in a project that several clients worked on.
type Burst struct {
	ID        string      `db:"id"`
	Project   string      `db:"project"`
	Start     record.Time `db:"start_time"`
	End       record.Time `db:"end_time"`
	Sessions  []string    `db:"session_ids"`
	Providers []string    `db:"providers"`
}
