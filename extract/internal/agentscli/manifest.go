package agentscli

import (
	"cmp"
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"astore/extract/internal/jsonl"
	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

const manifestPattern = "migration-*.json"

// Manifest is the record of one account migration.
var Manifest = &source.Format{
	Name: "agents-cli/migration", Provider: "agents-cli", Version: 1, IsSidecar: true,
	Roots: func(home source.Home) []string { return []string{layoutOf(home).history("accounts")} },
	Matches: func(path string) bool {
		matches, _ := filepath.Match(manifestPattern, filepath.Base(path))
		return matches
	},
	Enters: func(string) bool { return false },
	Companions: func(path string) []string {
		index := layoutAround(path).index()
		return append(sqlitefile.Companions(index), index)
	},
	Read: func(sink *source.Sink) error {
		data, err := sink.ReadWhole(sink.Path)
		if data, _ = jsonl.Trim(data); err != nil || len(data) == 0 {
			return err
		}
		l := layoutAround(sink.Path)
		indexed, err := l.readIndex(l.index())
		if err != nil {
			sink.Report(l.index(), err)
		}
		migration, err := l.parseManifest(data, indexed)
		if err == nil {
			migration.SourceLine = sink.Origin(record.NewKey("agents-cli migration").WithString(filepath.Base(sink.Path)))
			sink.Records.AccountMigrations = append(sink.Records.AccountMigrations, migration)
		}
		return err
	},
}

func layoutAround(manifest string) layout {
	return layout(filepath.Dir(filepath.Dir(filepath.Dir(manifest))))
}

func (l layout) index() string { return l.history("sessions", "sessions.db") }

// manifestFile is the allow-list of a manifest's fields.
type manifestFile struct {
	Schema int
	At     record.Time
	Status string
	Plan   struct {
		Totals    record.AccountCounts
		Harnesses []struct {
			Agent   string
			Actions []struct{ Label, IdentityKey string }
		}
	}
	Map map[string]string
}

var errManifest = source.Fault{Code: source.CodeBadRecord, Message: "is not a migration manifest of schema 1"}

func (l layout) parseManifest(data []byte, indexed []indexedSession) (record.AccountMigration, error) {
	var file manifestFile
	if json.Unmarshal(data, &file) != nil || file.Schema != 1 {
		return record.AccountMigration{}, errManifest
	}
	identities := map[string]string{}
	for _, harness := range file.Plan.Harnesses {
		for _, action := range harness.Actions {
			identities[harness.Agent+"@"+action.Label] = action.IdentityKey
		}
	}
	migration := record.AccountMigration{Time: file.At, IsComplete: file.Status == "complete", Planned: file.Plan.Totals}
	for _, name := range slices.Sorted(maps.Keys(file.Map)) {
		harness, label, _ := strings.Cut(record.Clean(strings.TrimSuffix(name, "#binary"), record.MaxName), "@")
		move := record.PathMove{From: l.history("versions", harness, label), To: l.local(record.Clean(file.Map[name], record.MaxPath))}
		if !strings.HasPrefix(move.To, l.history("trash")) {
			move.From = filepath.Join(move.From, "home")
			if identities[name] != "" {
				move.Identity = record.PublicID("identity", identities[name])
			}
		}
		migration.Moves = append(migration.Moves, move)
	}
	for _, session := range indexed {
		if now, found := record.Follow(migration.Moves, session.path); found && !exists(session.path) {
			migration.StalePaths = append(migration.StalePaths, record.StalePath{Session: session.id, NowAt: now})
		}
	}
	return migration, nil
}

// indexedSession is all that is read of a row of agents-cli's index.
type indexedSession struct{ id, path string }

func (l layout) readIndex(path string) (sessions []indexedSession, err error) {
	err = sqlitefile.Read(path, func(db *sql.DB) error {
		sessions = nil
		rows, err := db.Query("SELECT id, file_path FROM sessions")
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var id, file sql.NullString
			if err := rows.Scan(&id, &file); err != nil {
				return err
			}
			sessions = append(sessions, indexedSession{record.Clean(id.String, record.MaxName), l.local(record.Clean(file.String, record.MaxPath))})
		}
		return rows.Err()
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	slices.SortFunc(sessions, func(a, b indexedSession) int { return cmp.Compare(a.id, b.id) })
	return sessions, err
}
