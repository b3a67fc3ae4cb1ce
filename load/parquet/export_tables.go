package parquet

import (
	"fmt"

	"astore/extract/record"
	"astore/load/store"
	"astore/load/storedir"
	"astore/transform/inventory"
	"astore/transform/ledger"
	"astore/transform/partial"
)

// exportTable is a table of an export, as a query.
type exportTable struct {
	name, query string
	// time is SQL for the time that decides a row's month, and order for the order within it.
	time, order string
	// parts has one for each month. They have no files yet.
	parts []part
}

// staging makes the tables of one host's export ready to be queried, as scratch tables named own_NAME.
type staging struct {
	store    *store.Store
	hostName string
	// facts are those that may leave the machine. A whole export leaves their rows in the store, and has
	// their summaries. In a partial one the rows and contexts are scratch tables too.
	facts     *ledger.Facts
	summaries []ledger.Summary
	isPartial bool
	// unmatched are the patterns of a partial export that chose nothing.
	unmatched []string
	tables    []exportTable
	// digests are those of all tables of rows.
	digests []rowDigest
}

// stageFacts returns the tables for an import that a request asks for. hostName is the name that they go under.
func stageFacts(lock *storedir.Lock, from *store.Store, request Request, hostName string) (*staging, error) {
	if err := prepareToSort(lock, from); err != nil {
		return nil, err
	}
	s := &staging{store: from, hostName: hostName, isPartial: request.Selection != nil}
	choose := s.chooseHost
	if s.isPartial {
		choose = s.chooseProjects
	}
	if err := choose(request); err != nil {
		return nil, err
	}
	if err := s.addInventory(); err != nil {
		return nil, err
	}
	return s, s.addRows()
}

// like defines a scratch table with the columns of another.
func like(table string) string { return "AS FROM " + table + " LIMIT 0" }

// chooseHost sets the facts of a whole export.
func (s *staging) chooseHost(request Request) (err error) {
	s.facts = new(ledger.Facts)
	if err := s.store.ReadInventory(&s.facts.Inventory); err != nil {
		return err
	}
	if s.summaries, err = s.store.ReadSummaries(); err != nil {
		return err
	}
	inventory.KeepExportable(&s.facts.Inventory, s.summaries, request.Host)
	return nil
}

// chooseProjects sets the facts of a partial export.
func (s *staging) chooseProjects(request Request) error {
	facts, err := s.store.ReadFacts()
	if err != nil {
		return err
	}
	events, err := s.store.ReadEvents()
	if err != nil {
		return err
	}
	state, err := s.store.ReadImportState()
	if err != nil {
		return err
	}
	selected := partial.Select(partial.Source{
		Facts:     facts,
		Events:    events,
		LocalName: s.store.Info.Host,
		Host:      request.Host,
		Salt:      record.NewKey(state.StoreID),
	}, *request.Selection)
	s.facts = selected.Facts
	s.unmatched = selected.Unmatched
	for _, t := range inventory.RowTables() {
		if err := s.store.ScratchTable(s.rowsOf(t), like(t.Name), t.Batch(&selected.Rows)); err != nil {
			return err
		}
	}
	return s.store.ScratchTable(s.contexts(), like("internal.contexts"), s.facts.Contexts)
}

func (s *staging) rowsOf(t inventory.Table) string {
	if s.isPartial {
		return "own_" + t.ExportName
	}
	return t.Name
}

func (s *staging) contexts() string {
	if s.isPartial {
		return "own_contexts"
	}
	return "internal.contexts"
}

// isOwnRow is SQL that tells the rows of the exported observations.
const isOwnRow = "observation_key IN (SELECT key FROM own_observations)"

func (s *staging) addInventory() error {
	for _, t := range inventory.ExportedTables() {
		staged := "own_" + t.ExportName
		rows := t.In(&s.facts.Inventory)
		if err := s.store.ScratchTable(staged, like(t.Name), rows.Interface()); err != nil {
			return err
		}
		query := "SELECT " + exportedColumns(t).list() + " FROM " + staged
		table := exportTable{name: t.ExportName, query: query, time: "NULL::TIMESTAMP", order: "ALL"}
		if rows.Len() > 0 {
			if err := table.plan(s.store); err != nil {
				return err
			}
		}
		s.tables = append(s.tables, table)
	}
	return nil
}

func (s *staging) addRows() error {
	for _, t := range inventory.RowTables() {
		digests, err := s.digestRows(t)
		if err != nil {
			return err
		}
		s.digests = append(s.digests, digests...)
		joins := "JOIN " + s.contexts() + " c ON c.no = " + contextColumn
		if hasKind(t) {
			joins += " JOIN internal.kinds k ON k.no = " + kindColumn
		}
		s.tables = append(s.tables, exportTable{
			name:  t.ExportName,
			query: fmt.Sprintf("SELECT %s FROM %s %s WHERE %s", exportedColumns(t).list(), s.rowsOf(t), joins, isOwnRow),
			time:  "time",
			order: "observation_key, pass, row_number, key",
			parts: partsOf(t.ExportName, digests),
		})
	}
	return nil
}

// parts lists those of all tables.
func (s *staging) parts() []part {
	parts := []part{}
	for _, t := range s.tables {
		parts = append(parts, t.parts...)
	}
	return parts
}
