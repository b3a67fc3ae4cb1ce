// Package query takes an open store, and returns a ledger.Source that filters and adds up in DuckDB,
// so that a question reads only what it asks about. Each query is a file, with $names for its arguments.
// The rules stay in transform: no query knows a day, a price or a project.
package query

import (
	_ "embed"
	"fmt"
	"iter"
	"os"
	"reflect"
	"slices"
	"strconv"
	"time"

	"astore/load/internal/duck"
	"astore/load/store"
	"astore/transform/ledger"
)

var (
	//go:embed usage.sql
	usageSQL string
	//go:embed tool_calls.sql
	toolCallsSQL string
	//go:embed intervals.sql
	intervalsSQL string
	//go:embed response_days.sql
	responseDaysSQL string
	//go:embed sessions_in_file.sql
	sessionsInFileSQL string
)

// Ask calls ask with the store's rows. If any could not be read, it returns that error and no answer.
// The source is not safe for concurrent use.
func Ask[T any](from *store.Store, ask func(ledger.Source) (T, error)) (T, error) {
	var catalog ledger.Catalog
	if err := from.ReadTables(&catalog); err != nil {
		var none T
		return none, err
	}
	return AskWith(from, &catalog, ask)
}

// AskWith is Ask for a caller that has the store's catalog already.
func AskWith[T any](from *store.Store, catalog *ledger.Catalog, ask func(ledger.Source) (T, error)) (T, error) {
	var none T
	s := &source{conn: from.Conn(), catalog: *catalog}
	if err := from.RaiseMemoryLimit(); err != nil {
		return none, err
	}
	answer, err := ask(s)
	if s.err != nil {
		return none, fmt.Errorf("cannot read the store: %w", s.err)
	}
	return answer, err
}

type source struct {
	conn    *duck.Conn
	catalog ledger.Catalog
	// err is the first error. No query runs after it.
	err error
}

// arguments are pieces of SQL by name.
type arguments map[string]string

func (a arguments) fillIn(query string) string {
	return os.Expand(query, func(name string) string { return a[name] })
}

// selectRows returns the rows of a query, or none after an error.
func selectRows[T any](s *source, query string) []T {
	var rows []T
	if s.err == nil {
		s.err = s.conn.Select(&rows, query)
	}
	if s.err != nil {
		return nil
	}
	return rows
}

// selectWhere returns the whole rows of a table that meet a condition.
func selectWhere[T any](s *source, table, condition string) []T {
	return selectRows[T](s, "SELECT "+duck.Columns(reflect.TypeFor[T]())+" FROM "+table+" WHERE "+condition)
}

func each[T any](rows []T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i := range rows {
			if !yield(&rows[i]) {
				return
			}
		}
	}
}

func milliseconds(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }

func (s *source) Catalog() *ledger.Catalog { return &s.catalog }

func (s *source) SumUsage(selection ledger.Selection, by ledger.Bucketing) iter.Seq[*ledger.UsageBucket] {
	buckets := selectRows[ledger.UsageBucket](s, arguments{
		"selected":       selected(selection),
		"step_ms":        milliseconds(by.Step),
		"limits_reached": limitsReached(by.ContextLimits),
	}.fillIn(usageSQL))
	return each(buckets)
}

func (s *source) SumToolCalls(selection ledger.Selection, by ledger.Bucketing) iter.Seq[*ledger.ToolBucket] {
	query := arguments{"selected": selected(selection), "step_ms": milliseconds(by.Step)}.fillIn(toolCallsSQL)
	return each(selectRows[ledger.ToolBucket](s, query))
}

func (s *source) SelectIntervals(selection ledger.Selection, idle time.Duration) iter.Seq[*ledger.Interval] {
	query := arguments{"selected": touching(selection, "start_time"), "idle_ms": milliseconds(idle)}.fillIn(intervalsSQL)
	return each(selectRows[ledger.Interval](s, query))
}

func (s *source) SelectDetails(selection ledger.Selection) []ledger.Detail {
	details := selectRows[ledger.Detail](s, "FROM internal.owned_details WHERE "+selected(selection))
	slices.SortFunc(details, ledger.CompareDetails)
	return details
}

func (s *source) Lineage(sessionID string) ledger.Lineage {
	id := duck.Quote(sessionID)
	lineage := ledger.Lineage{
		Observations: selectWhere[ledger.Observation](s, "internal.full_observations", "session_id = "+id),
		Edges:        selectWhere[ledger.Edge](s, "edges", id+" IN (source_session_id, target_session_id)"),
		Compactions:  selectWhere[ledger.Compaction](s, "compactions", "session_id = "+id),
	}
	lineage.Sort()
	return lineage
}

func (s *source) SessionsInFile(path string) (ids []string) {
	type row struct {
		ID string `db:"session_id"`
	}
	for _, session := range selectRows[row](s, arguments{"path": duck.Quote(path)}.fillIn(sessionsInFileSQL)) {
		ids = append(ids, session.ID)
	}
	return ids
}
