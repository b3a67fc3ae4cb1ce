package record

// Machine is what this machine shows at the time of a run, as opposed to what files recorded.
// A new field needs only a table of that name in the schema.
type Machine struct {
	Checkouts []Checkout `table:"internal.checkouts"`
	AgentMachine
}

// Checkout says which git repository a folder lies in. It is remembered after the folder is gone.
type Checkout struct {
	// Host is empty for this machine.
	Host   string `db:"host"`
	Folder string `db:"folder"`
	// Top is the work tree that holds the folder. It is empty for the home directory, whose
	// repository of dotfiles does not own all below it.
	Top string `db:"top"`
	// Root is the repository's main work tree, also for a folder in a linked one.
	Root   string `db:"root"`
	Remote string `db:"remote_url"`
	// RootCommit is empty while there is no commit, and UnknownCommit when git could not tell.
	RootCommit string `db:"root_commit"`
	// IsInferred marks a folder that is gone, of which only the repository around it was seen.
	IsInferred bool `db:"is_inferred"`
	// ReplacedAt is when another repository took its place in the folder, or 0 for the latest one.
	ReplacedAt Time `db:"replaced_at"`
}

// UnknownCommit takes the place of a commit that git was asked for in vain.
const UnknownCommit = "unknown"
