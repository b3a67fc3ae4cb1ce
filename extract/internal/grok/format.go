// Package grok reads the session files of Grok Build, and the log that has the usage of early versions.
package grok

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
)

const (
	provider      = "grok"
	parserVersion = 1
	updatesName   = "updates.jsonl"
	logName       = "unified.jsonl"
)

var clientHome = source.HomeVariable{Name: "GROK_HOME", Default: ".grok", Folders: []string{"sessions"}}

// Updates is a session or a sub-agent, at sessions/FOLDER/ID/updates.jsonl.
var Updates = &source.Format{
	Name: "grok/updates", Provider: provider, Version: parserVersion,
	Roots: clientHome.Roots,
	Enters: func(dir string) bool {
		parent := filepath.Dir(dir)
		return filepath.Base(parent) == "sessions" || filepath.Base(filepath.Dir(parent)) == "sessions"
	},
	Matches:    func(path string) bool { return filepath.Base(source.Unpacked(path)) == updatesName },
	Recognises: func(_ string, head []byte) bool { return source.FirstRows(head, new(row).scan) },
	Companions: func(path string) []string { return []string{summaryPath(path)} },
	Lines:      func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
	Resume:     source.ResumeByID("grok", "--resume"),
	Home:       clientHome,
}

// Log is the client's log of all sessions, at logs/unified.jsonl.
var Log = &source.Format{
	Name: "grok/log", Provider: provider, Version: parserVersion,
	Roots:      func(home source.Home) []string { return source.Below(clientHome.Dirs(home), "logs/"+logName) },
	Matches:    func(path string) bool { return filepath.Base(source.Unpacked(path)) == logName },
	Recognises: func(_ string, head []byte) bool { return bytes.Contains(head, []byte(`"shell`)) },
	Read:       readLog,
}

func summaryPath(path string) string { return filepath.Join(filepath.Dir(path), "summary.json") }

// findUpdates returns the file of the session with an id, in any folder below sessions, and its size.
// The path is empty if there is none.
func findUpdates(sessions, id string) (path string, size int64) {
	if !filepath.IsLocal(id) {
		return "", 0
	}
	folders, _ := os.ReadDir(sessions) // The scan reports a folder that cannot be listed.
	for _, folder := range folders {
		dir := filepath.Join(sessions, folder.Name(), id)
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if source.Unpacked(file.Name()) != updatesName {
				continue
			}
			if info, err := file.Info(); err == nil {
				return filepath.Join(dir, file.Name()), info.Size()
			}
		}
	}
	return "", 0
}

// eachRowOf calls visit on the valid rows of another session's file, until it returns false. Faults
// are left to the reading of that file. It reports whether the file ends in the middle of a row.
func eachRowOf(sink *source.Sink, path string, visit func(*row) bool) (isCut bool) {
	data, _ := sink.ReadWhole(path)
	var scanner jscan.Scanner
	var r row
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		scanner.Reset(line)
		if r.scan(&scanner) && scanner.Err() == nil && !visit(&r) {
			return false
		}
		isCut = errors.Is(scanner.Err(), jscan.ErrCut) && bytes.HasPrefix(line, []byte("{")) && !bytes.HasSuffix(line, []byte("\n"))
	}
	return isCut
}
