package record

// ScannedRepository is a work tree that a scan found.
type ScannedRepository struct {
	// Path is the work tree, and Root the main one.
	Path, Root string
	Remote     string
	// VCS is git, jj or git+jj.
	VCS         string
	First, Last Commit
}

// Commit is zero when there is none, or git could not tell.
type Commit struct {
	Hash    string
	Time    Time
	Subject string
}

// HostedRepository is what GitHub says of a repository, under the names that the sidecar uses.
type HostedRepository struct {
	ID        int64  `json:"id"`
	NodeID    string `json:"nodeId"`
	FullName  string `json:"fullName"`
	URL       string `json:"htmlUrl"`
	CreatedAt string `json:"createdAt,omitempty"`
	PushedAt  string `json:"pushedAt,omitempty"`
	Archived  bool   `json:"archived"`
	Fork      bool   `json:"fork"`
	Parent    string `json:"parentFullName,omitempty"`
	Source    string `json:"sourceFullName,omitempty"`
}
