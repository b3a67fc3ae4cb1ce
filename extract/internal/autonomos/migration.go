package autonomos

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"astore/extract/internal/jsonl"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const backupPrefix = listName + ".premigration-"

// Migration is the folder that autonomOS would make of its old list.
type Migration struct {
	// Source is the path of the list.
	Source   string
	Summary  Summary
	Agents   []record.Agent
	Findings []record.AgentFinding
	// Files are to be given their names in this order: the agents, the copy of the source, the marker.
	// There are none if no entry is an agent, or if the migration IsDone.
	Files []MigrationFile
	// IsDone means that the folder already holds the migration of these very bytes.
	IsDone bool
}

// MigrationFile is a file to be written.
type MigrationFile struct {
	Path    string
	Content []byte
}

// PlanMigration reads the old list, and says what to write into out. It gives nil when no list
// awaits migration.
func PlanMigration(home source.Home, out string, now time.Time) (*Migration, error) {
	for _, root := range Dirs(home) {
		if exists(root, listName) && !exists(root, markerName) {
			return planMigration(filepath.Join(root, listName), out, now)
		}
	}
	return nil, nil
}

func planMigration(path, out string, now time.Time) (*Migration, error) {
	data, err := readRegular(path)
	var list legacyList
	if err == nil {
		list, err = parseLegacy(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s", path, source.FaultOf(err).Message)
	}
	if exists(out, listName) {
		return nil, fmt.Errorf("%s has a %s of its own; choose another folder", out, listName)
	}
	m := &Migration{Source: path, Summary: list.summary, Findings: list.findings}
	for i := range list.agents {
		m.Agents = append(m.Agents, list.agents[i].entry().Agent)
	}
	backup := findBackup(out, data)
	if m.IsDone = exists(out, markerName); m.IsDone && backup == "" {
		return nil, fmt.Errorf("%s already holds the migration of another %s; choose another folder", out, listName)
	}
	if m.IsDone || len(list.agents) == 0 {
		return m, nil
	}
	for _, agent := range list.agents {
		agent.UpdatedAt = now.UnixMilli()
		agent.CreatedAt = cmp.Or(agent.CreatedAt, agent.UpdatedAt)
		agent.StartedAt = agent.CreatedAt
		content, err := json.MarshalIndent(&agent, "", "  ")
		if err != nil {
			return nil, errors.New("an agent cannot be written as JSON")
		}
		m.Files = append(m.Files, MigrationFile{filepath.Join(out, recordsDir, fileName(agent.ID)), append(content, '\n')})
	}
	stamp := strings.NewReplacer(":", "-", ".", "-").Replace(record.TimeOf(now).String())
	m.Files = append(m.Files,
		MigrationFile{filepath.Join(out, cmp.Or(backup, backupPrefix+stamp)), data},
		MigrationFile{Path: filepath.Join(out, markerName)})
	return m, nil
}

// readRegular returns a file's exact bytes, which the copy needs.
func readRegular(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, source.ErrNotRegular
	case info.Size() > jsonl.MaxRow:
		return nil, source.Fault{Code: source.CodeTooLarge, Message: "is larger than 256 MiB"}
	}
	return os.ReadFile(path)
}

// findBackup returns the name of a copy of the source that an earlier attempt left in out.
func findBackup(out string, data []byte) string {
	entries, _ := os.ReadDir(out) // It need not exist yet.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), backupPrefix) {
			if copied, err := readRegular(filepath.Join(out, entry.Name())); err == nil && bytes.Equal(copied, data) {
				return entry.Name()
			}
		}
	}
	return ""
}

// fileName is the name that autonomOS would use, unless the id could leave the folder, or clash
// with another where case is ignored. autonomOS goes by the id inside the file.
func fileName(id string) string {
	if isPlain, _ := regexp.MatchString(`^[a-z0-9][a-z0-9-]{0,127}$`, id); isPlain {
		return id + ".json"
	}
	return record.PublicID("agent", id) + ".json"
}
