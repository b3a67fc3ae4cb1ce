package record

// Relation is how a session came from another.
type Relation string

// The relations that transcripts and manifests record.
const (
	Fork     Relation = "fork"
	Resume   Relation = "resume"
	Subagent Relation = "subagent"
	Moved    Relation = "relocation"
	Branched Relation = "branch"
	RepoMove Relation = "repo_move"
)

// Session is what one file says about one session.
type Session struct {
	// Identity is the same wherever the session is found, and differs between the sessions of a
	// provider. It names no source path or host.
	Identity string `db:"identity"`
	// ProviderID is the id that the client shows. Sub-agents and moved copies may share one.
	ProviderID string `db:"provider_session_id"`
	// AgentID tells apart the sub-agents that share their parent's ProviderID.
	AgentID string `db:"agent_id"`
	// Born is when the session was created, where that differs from its first row's time.
	Born Time `db:"born"`
	// Cwd is the folder of rows that name none.
	Cwd           string `db:"cwd"`
	Remote        string `db:"remote_url"`
	ClientVersion string `db:"client_version"`
	Title         string `db:"title"`
	TitleByUser   bool   `db:"title_by_user"`
	// IsCopy marks a file that is known to begin as a copy, even when its source is not named.
	IsCopy bool `db:"is_copy"`
	// Auxiliary marks a file that adds to a session but is not the one to show or resume.
	Auxiliary bool `db:"auxiliary"`
	Lineage
}

// Lineage is the parent that a file names, by identity or by file.
type Lineage struct {
	Relation Relation `db:"relation"`
	Parent   string   `db:"parent_identity"`
	// ParentRef is a FileRef.
	ParentRef string `db:"parent_ref"`
	// Evidence names the field or place that the parent was taken from.
	Evidence string `db:"parent_evidence"`
	// Ancestor is the identity of the oldest ancestor that the file names.
	Ancestor string `db:"ancestor_identity"`
}

// Observation is a session as seen in one file.
type Observation struct {
	Key      Key    `db:"key"`
	File     Key    `db:"file_key"`
	Pass     int32  `db:"pass"`
	Provider string `db:"provider"`
	// ID, Alias and SourceID are the path-hashed ids of the observation, its session and its root,
	// which sidecars and the compatible outputs use.
	ID       string `db:"id"`
	Alias    string `db:"session_alias"`
	SourceID string `db:"source_id"`
	// Ref is the FileRef of the file.
	Ref string `db:"ref"`
	// ResumeArgs is the client's command line that continues the session, if it has one.
	ResumeArgs []string `db:"resume_args"`
	Session
}
