package source

import (
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/record"
)

// HomeVariable is the environment variable that moves a client's folder. The command that resumes a
// session sets it, unless the session is in the default folder.
type HomeVariable struct {
	Name string
	// Default is what the variable means when it is unset, as a slash path below the user's home.
	Default string
	// Folders are the slash paths below the client's folder that hold its sessions. One may be a file.
	Folders []string
	// Holds, if set, tells whether a file below such a folder is where the variable would lead.
	Holds func(path string) bool
}

// Dirs lists the folder that the variable names, if any, and the default one.
func (v HomeVariable) Dirs(home Home) []string {
	return home.Dirs(v.Name, filepath.FromSlash(v.Default))
}

// Roots lists the session folders below Dirs.
func (v HomeVariable) Roots(home Home) []string { return Below(v.Dirs(home), v.Folders...) }

// valueFor returns the client's folder that holds a file, or "" if that is the default or unknown.
func (v HomeVariable) valueFor(path, userHome string) string {
	if v.Holds != nil && !v.Holds(path) {
		return ""
	}
	end := -1
	for _, folder := range v.Folders {
		end = max(end, strings.LastIndex(filepath.ToSlash(path)+"/", "/"+folder+"/"))
	}
	if end < 0 || path[:end] == filepath.Join(userHome, filepath.FromSlash(v.Default)) {
		return ""
	}
	return path[:end]
}

// ResumeByID returns a Format.Resume whose command ends in the session's id. A sub-agent has none.
func ResumeByID(command ...string) func(*record.Session, string) []string {
	return func(session *record.Session, _ string) []string {
		if session.Relation == record.Subagent {
			return nil
		}
		return append(slices.Clone(command), session.ProviderID)
	}
}

// resumeArgs returns the command line that continues the current session, or nil.
func (s *Sink) resumeArgs() []string {
	if s.Session.Auxiliary {
		return nil
	}
	command := s.ResumeArgs
	if s.format.Resume != nil {
		command = s.format.Resume(&s.Session, s.Path)
	}
	// A client must not be started inside an archive or a backup, since it would write there.
	if command == nil || s.result.File.RootKind != record.Live {
		return command
	}
	dir := s.format.Home.valueFor(s.Path, s.worker.options.HomeDir)
	if dir == "" {
		return command
	}
	return append([]string{"env", s.format.Home.Name + "=" + dir}, command...)
}
