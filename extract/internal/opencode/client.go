package opencode

import (
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

// Client describes OpenCode, or a client that is built on it and has the same tables.
type Client struct {
	// Name is the provider's key, the command, the data folder and the start of the database's name.
	Name string
	// DatabaseVariable names another database, by a path that may be relative to the data folder.
	DatabaseVariable string
	// ForksSubagents is set if a fork also copies the sub-agents' sessions.
	ForksSubagents bool
	// AddsSubagentCost is set if a message's cost includes that of the sub-agents that it ran.
	AddsSubagentCost bool
	// ExitCodeFails is set if a command that exits non-zero counts as failed, whatever its status.
	ExitCodeFails bool
}

// DatabaseFormat returns the format of the client's database. The database also holds logins, in
// tables that are never selected from.
func (c Client) DatabaseFormat(version int, checkedClient string) *source.Format {
	return &source.Format{
		Name:          c.Name + "/database",
		Provider:      c.Name,
		Version:       version,
		CheckedClient: checkedClient,
		Roots:         c.databaseRoots,
		Enters:        func(string) bool { return false },
		Matches:       c.hasDatabaseName,
		Recognises:    sqlitefile.Recognises,
		Companions:    sqlitefile.Companions,
		Read:          c.readDatabase,
		Resume:        c.resumeInDatabase,
		Home:          c.home(),
	}
}

func (c Client) home() source.HomeVariable {
	return source.HomeVariable{Name: "XDG_DATA_HOME", Default: ".local/share", Folders: []string{c.Name}}
}

func (c Client) databaseRoots(home source.Home) []string {
	roots := c.home().Roots(home)
	name := strings.TrimSpace(home.Env[c.DatabaseVariable])
	switch {
	case name == "" || name == ":memory:":
		return roots
	case filepath.IsAbs(name):
		return append(roots, filepath.Clean(name))
	}
	return append(roots, filepath.Join(roots[0], name))
}

// hasDatabaseName accepts the name of any release channel. In its own folder, a client that is built
// on OpenCode may still use OpenCode's name.
func (c Client) hasDatabaseName(path string) bool {
	name := filepath.Base(path)
	isInOwnFolder := filepath.Base(filepath.Dir(path)) == c.Name
	hasPrefix := strings.HasPrefix(name, c.Name) || isInOwnFolder && strings.HasPrefix(name, "opencode")
	return hasPrefix && strings.HasSuffix(name, ".db")
}

func (c Client) resume(session *record.Session, _ string) []string {
	if session.Relation == record.Subagent {
		return nil
	}
	return []string{c.Name, "--session", session.ProviderID}
}

// resumeInDatabase names a database that the client would not find by itself.
func (c Client) resumeInDatabase(session *record.Session, path string) []string {
	command := c.resume(session, path)
	if command == nil || c.hasDatabaseName(path) {
		return command
	}
	return append([]string{"env", c.DatabaseVariable + "=" + path}, command...)
}
