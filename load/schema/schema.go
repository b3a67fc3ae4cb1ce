// Package schema takes a connection to a store of any version, and brings it to the current one.
//
// Facts cannot be made again, so their tables change only by steps: the folders steps/001, steps/002
// and so on, each applied once, with its files in name order. A released step is never edited.
// The files in the folder derived define all the rest, and may be edited freely: when they differ from
// those that a store was made with, its derived tables and views are dropped and made again.
package schema

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"astore/extract/record"
	"astore/load/internal/duck"
)

//go:embed steps derived
var embedded embed.FS

// Current is the schema of the stores that this program writes.
var Current = New(embedded)

// Schema is a set of steps and of derived definitions.
type Schema struct {
	steps   []string
	derived string
}

// New reads a schema from the folders steps and derived. They are part of the program, so it panics
// if they cannot be read.
func New(files fs.FS) *Schema {
	s := &Schema{derived: readScript(files, "derived")}
	for {
		step := readScript(files, fmt.Sprintf("steps/%03d", len(s.steps)+1))
		if step == "" {
			return s
		}
		s.steps = append(s.steps, step)
	}
}

// readScript joins a folder's SQL files in name order.
func readScript(files fs.FS, folder string) string {
	names, _ := fs.Glob(files, folder+"/*.sql") // The pattern is well formed.
	var script strings.Builder
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			panic(err)
		}
		script.Write(text)
		script.WriteByte('\n')
	}
	return script.String()
}

// Version is the number of the last step.
func (s *Schema) Version() int32 { return int32(len(s.steps)) }

// DerivedHash is a hash of the derived definitions.
func (s *Schema) DerivedHash() record.Key { return record.NewKey(s.derived) }

// Matches reports whether a store of this version and derived hash needs no migration.
func (s *Schema) Matches(version int32, derivedHash record.Key) bool {
	return version == s.Version() && derivedHash == s.DerivedHash()
}

// Migrate applies the steps after a version, which is 0 for an empty database, and makes the derived
// tables and views again, empty. It returns the statements that add the last comments. Nothing
// depends on those, so the caller runs them when it suits.
func (s *Schema) Migrate(conn *duck.Conn, from int32) (comments string, err error) {
	if err := dropDerived(conn); err != nil {
		return "", fmt.Errorf("dropping the derived tables: %w", err)
	}
	for i, step := range s.steps[from:] {
		// A step may drop what an earlier one comments on, so those comments go first.
		if err := conn.Exec("BEGIN;\n" + comments + step + "COMMIT;"); err != nil {
			return "", fmt.Errorf("schema step %d: %w", int(from)+i+1, err)
		}
		comments = offeredComments(step)
	}
	if err := createDerived(conn, s.derived); err != nil {
		return "", fmt.Errorf("making the derived tables: %w", err)
	}
	return comments + offeredComments(s.derived), nil
}
