package record

// AccountRecords are agents-cli's migration records.
type AccountRecords struct {
	AccountMigrations []AccountMigration `table:"internal.account_migrations"`
}

// AccountMigration is one manifest of an account migration. It holds no name or email.
type AccountMigration struct {
	SourceLine
	Time Time `db:"time"`
	// IsComplete is false for a migration that stopped on the way.
	IsComplete bool          `db:"is_complete"`
	Planned    AccountCounts `db:"planned"`
	Moves      []PathMove    `db:"moves"`
	// StalePaths are the indexed sessions whose file is gone, where the moves say where to.
	StalePaths []StalePath `db:"stale_paths"`
}

// AccountCounts count a plan's installations by what becomes of them. Keep overlaps with the others.
type AccountCounts struct {
	Installations int `json:"installations"`
	Keep          int `json:"keep"`
	Slots         int `json:"slots"`
	Trash         int `json:"trash"`
	Deferred      int `json:"deferred"`
	Skipped       int `json:"skipped"`
	Unknown       int `json:"unknown"`
}

// PathMove is a folder that is moved.
type PathMove struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Identity is a hash of the account that a slot is for.
	Identity string `json:"identityHash,omitempty"`
}

// StalePath is a session that agents-cli's index still has at its old place.
type StalePath struct {
	Session string `json:"session"`
	NowAt   string `json:"nowAt"`
}

// Follow returns the place that a path was moved to. The longest folder that holds it decides, and
// only whole segments match: moving 2.1.2 leaves 2.1.20 alone.
func Follow(moves []PathMove, path string) (moved string, found bool) {
	longest := 0
	for _, move := range moves {
		size := len(move.From)
		if size > longest && len(path) > size && path[:size] == move.From && (path[size] == '/' || path[size] == '\\') {
			moved, longest = move.To+path[size:], size
		}
	}
	return moved, longest > 0
}

// Installations is what a look at agents-cli's folders showed. It names people, and is never stored.
type Installations struct {
	Harnesses  []Harness
	Migrations []AccountMigration
	// Faults would each make the tool's own plan fail.
	Faults []AccountFinding
}

// Harness is a client that agents-cli keeps installations of.
type Harness struct {
	Name string
	// Default is the label of the installation that is launched, if one is set.
	Default       string
	Installations []Installation
	Accounts      []Account
	// SlotsDir and TrashDir are where its homes and installations are moved.
	SlotsDir, TrashDir string
}

// Installation is one installed release, with the home that it runs in.
type Installation struct {
	Label, Release      string
	Dir, Home           string
	HasBinary, Isolated bool
	Sessions            int
	// Busy is nil on another machine, where HasLease is all that can be seen.
	Busy     *bool
	HasLease bool
	Login    Login
	// Doubt says how far Login can be trusted.
	Doubt Doubt
}

// Login is who a home is signed in as. Signed in means that there is an email.
type Login struct {
	HasCredential     bool
	Email, AccountKey string
}

// Doubt is what an unopened credential file leaves open.
type Doubt int

// The degrees of doubt.
const (
	Certain Doubt = iota
	// MayBeVoid means that the login holds unless its tokens are blank.
	MayBeVoid
	// MayBeAnyone means that the identity itself is in the file.
	MayBeAnyone
)

// Account is one that agents-cli knows.
type Account struct {
	ID, IdentityKey string
	// Label is the installation that it is tied to, if any.
	Label        string
	SlotOccupied bool
}

// AccountFinding is a hazard of a plan, or something left by an earlier migration.
type AccountFinding struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// The others say what it concerns, as far as they apply.
	Agent        string `json:"agent,omitempty"`
	Installation string `json:"installation,omitempty"`
	From         string `json:"from,omitempty"`
	To           string `json:"to,omitempty"`
	Sessions     int    `json:"sessions,omitempty"`
	File         string `json:"file,omitempty"`
	Session      string `json:"session,omitempty"`
	NowAt        string `json:"nowAt,omitempty"`
}
