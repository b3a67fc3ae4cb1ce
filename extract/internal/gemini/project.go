package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/internal/source"
)

// projectDir is the folder that holds a session's chats folder, or "".
func projectDir(path string) string {
	chats := filepath.Dir(path)
	if isInSubagentFolder(path) {
		chats = filepath.Dir(chats)
	}
	if filepath.Base(chats) != "chats" {
		return ""
	}
	return filepath.Dir(chats)
}

func markerPath(project string) string { return filepath.Join(project, ".project_root") }

func registryPath(project string) string { return filepath.Join(project, "..", "..", "projects.json") }

// companions leaves out the registry where it is not needed, since every new project changes it.
func companions(path string) []string {
	project := projectDir(path)
	if project == "" {
		return nil
	}
	if info, err := os.Stat(markerPath(project)); err == nil && info.Size() > 0 {
		return []string{markerPath(project)}
	}
	return []string{registryPath(project)}
}

// findCwd returns a session's folder, which no row names. The registry's entry is found by the hash
// of the folder, or else by the name that it gives the project.
func findCwd(sink *source.Sink, projectHash []byte) (cwd []byte) {
	project := projectDir(sink.Path)
	if project == "" {
		return nil
	}
	marker, err := source.ReadSmall(markerPath(project))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		sink.Report(markerPath(project), err)
	}
	cwd, _ = jsonl.Trim(marker)
	if len(cwd) > 0 {
		return cwd
	}
	var byName []byte
	sink.ScanCompanion(registryPath(project), func(s *jscan.Scanner) {
		s.Within("projects", func() {
			for folder := range s.Fields() {
				if sum := sha256.Sum256(folder); hex.EncodeToString(sum[:]) == string(projectHash) {
					cwd = folder
				} else if string(s.Bytes()) == filepath.Base(project) {
					byName = folder
				}
			}
		})
	})
	if len(cwd) == 0 {
		return byName
	}
	return cwd
}
