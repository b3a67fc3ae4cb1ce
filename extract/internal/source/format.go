// Package source is what a provider is written against: it describes a kind of file, and turns
// what a parser finds in one into records.
package source

import (
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// Format describes one kind of file. It has either Lines or Read.
type Format struct {
	// Name is stored with each file, so it must not change.
	Name     string
	Provider string
	// Version rises when files must be read again. What the new version makes of a row replaces what
	// earlier ones did, so the formats of one provider share their version.
	Version int
	// CheckedClient is the newest version of the client whose files were checked against its bill,
	// or empty if none were.
	CheckedClient string

	// Roots lists the folders, or single files, where the client keeps this format.
	Roots func(Home) []string
	// Matches tells by the path alone whether a file may be of this format.
	Matches func(path string) bool
	// Enters tells whether a folder below one of Roots can hold this format. Nil means that any can.
	Enters func(dir string) bool
	// Recognises tells by the path and the first bytes, unpacked, whether a file is of this format.
	// It decides in archives, and where formats share a folder. Without it the format is looked for
	// only below Roots.
	Recognises func(path string, head []byte) bool
	// Companions lists files that are read along with this one. A change to one reads all again.
	Companions func(path string) []string

	// Lines makes the parser for a file with one JSON object a line.
	Lines func(*Sink) LineParser
	// Read reads a file of any other shape, whole. An error becomes a problem, so it must not
	// quote the file.
	Read func(*Sink) error
	// IsSidecar marks a small file that yields sidecar records and not sessions. It is always read whole.
	IsSidecar bool

	// Resume returns the client's command line that continues a session, or nil.
	Resume func(session *record.Session, path string) []string
	// Home is the variable that the resume command needs for a session outside the default folder.
	Home HomeVariable
	// AliasByPath leaves the provider's id out of a session's path-hashed id.
	AliasByPath bool
}

// LineParser reads a file row by row.
type LineParser interface {
	// Scan picks the fields out of one row, and reports whether they look like a row of this
	// format. It changes nothing that lasts, because the row may turn out to be invalid.
	Scan(*jscan.Scanner) bool
	// Apply hands the row that was last scanned to the sink.
	Apply()
}

// Resumable is a LineParser that needs more than the sink's session and context in order to go on
// in a file that has grown.
type Resumable interface {
	// State points to a value that is saved and restored as JSON. It must hold no transcript text.
	State() any
}

// Home is the home directory that is read, and the variables that apply to it.
type Home struct {
	Dir string
	// Store is the store's folder, where the curated sidecars are.
	Store string
	// Env holds the clients' variables. It is empty when another home than the user's is read.
	Env map[string]string
}

// Path joins parts to the home directory.
func (h Home) Path(parts ...string) string {
	return filepath.Join(append([]string{h.Dir}, parts...)...)
}

// Expand makes a path absolute, reading a leading ~ as the home directory.
func (h Home) Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return h.Path(path[1:])
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Var returns the path that a variable holds, or "" when it is unset or blank.
func (h Home) Var(name string) string {
	if value := strings.TrimSpace(h.Env[name]); value != "" {
		return h.Expand(value)
	}
	return ""
}

// Dirs lists the folder that a variable names, if any, and the default below the home directory.
// Both are read, since a variable is often set for some sessions only.
func (h Home) Dirs(variable string, fallback ...string) []string {
	if named := h.Var(variable); named != "" && named != h.Path(fallback...) {
		return []string{named, h.Path(fallback...)}
	}
	return []string{h.Path(fallback...)}
}

// Below joins each name to each folder.
func Below(dirs []string, names ...string) []string {
	var paths []string
	for _, dir := range dirs {
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, filepath.FromSlash(name)))
		}
	}
	return paths
}

// Unpacked is the path without the suffix of its compression.
func Unpacked(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, ".zst"), ".gz")
}

// IsJSONL reports whether a path names a JSON Lines file, compressed or not. The "._" files that
// macOS leaves on foreign disks are not.
func IsJSONL(path string) bool {
	return strings.HasSuffix(Unpacked(path), ".jsonl") && !strings.HasPrefix(filepath.Base(path), "._")
}
