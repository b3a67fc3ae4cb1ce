package parquet

import (
	"errors"
	"fmt"

	"astore/extract/record"
	"astore/load/store"
	"astore/load/storedir"
	"astore/transform"
	"astore/transform/inventory"
	"astore/transform/ledger"
	"astore/transform/partial"
	"astore/transform/pricing"
	"astore/transform/totals"
)

// exportTable is a table of an export, as a query.
type exportTable struct {
	name, query string
	// time is SQL for the time that decides a row's month, and order for the order within it.
	time, order string
}

// staging makes the tables of one host's export ready to be queried, as scratch tables named own_NAME.
type staging struct {
	store *store.Store
	// facts are those that may leave the machine, and ledger is derived from them.
	facts  *ledger.Facts
	ledger *ledger.Ledger
	// isPartial means that the rows and contexts are scratch tables too. Otherwise they are the store's own.
	isPartial bool
	// unmatched are the patterns of a partial export that chose nothing.
	unmatched []string
	tables    []exportTable
}

// stage returns the tables that a request asks for. hostName is the name that they go under.
func stage(lock *storedir.Lock, from *store.Store, request Request, hostName string) (*staging, error) {
	if err := prepareToSort(lock, from); err != nil {
		return nil, err
	}
	facts, err := from.ReadFacts()
	if err != nil {
		return nil, err
	}
	s := &staging{store: from, facts: facts, isPartial: request.Selection != nil}
	if s.isPartial {
		err = s.selectRows(request)
	} else {
		inventory.KeepExportable(facts, request.Host)
	}
	if err != nil {
		return nil, err
	}
	if err := s.addFacts(); err != nil {
		return nil, err
	}
	s.ledger = transform.Derive(s.facts, transform.Options{Host: hostName})
	return s, s.addTotals(request.Prices)
}

// like defines a scratch table with the columns of another.
func like(table string) string { return "AS FROM " + table + " LIMIT 0" }

// selectRows replaces the facts by those of a partial export.
func (s *staging) selectRows(request Request) error {
	events, err := s.store.ReadEvents()
	if err != nil {
		return err
	}
	state, err := s.store.ReadImportState()
	if err != nil {
		return err
	}
	selected := partial.Select(partial.Source{
		Facts:     s.facts,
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

// addFacts adds the tables for an import.
func (s *staging) addFacts() error {
	for _, t := range inventory.ExportedTables() {
		staged := "own_" + t.ExportName
		if err := s.store.ScratchTable(staged, like(t.Name), t.In(&s.facts.Inventory).Interface()); err != nil {
			return err
		}
		query := "SELECT " + exportedColumns(t).list() + " FROM " + staged
		s.tables = append(s.tables, exportTable{name: t.ExportName, query: query, time: "NULL::TIMESTAMP", order: "ALL"})
	}
	for _, t := range inventory.RowTables() {
		joins := "JOIN " + s.contexts() + " c ON c.no = " + contextColumn
		if hasKind(t) {
			joins += " JOIN internal.kinds k ON k.no = " + kindColumn
		}
		query := fmt.Sprintf("SELECT %s FROM %s %s WHERE %s", exportedColumns(t).list(), s.rowsOf(t), joins, isOwnRow)
		s.tables = append(s.tables, exportTable{name: t.ExportName, query: query, time: "time", order: "ALL"})
	}
	return nil
}

// responseCost is the cost of one response in US dollars.
type responseCost struct {
	Key  record.Key `db:"key"`
	Cost float64    `db:"cost"`
}

// costs leaves out the responses that have no price.
func (s *staging) costs(prices *pricing.Table) []responseCost {
	var costs []responseCost
	for response := range totals.Responses(s.ledger, totals.Query{Prices: prices}) {
		if response.Charge.IsPriced() {
			costs = append(costs, responseCost{Key: response.Key, Cost: response.Charge.Total()})
		}
	}
	return costs
}

// addTotals adds the tables for other engines. Their keys are the same on every host, so that counting
// once needs no provider's rules.
func (s *staging) addTotals(prices *pricing.Table) error {
	err := errors.Join(
		s.store.ScratchTable("own_sessions", like("sessions"), s.ledger.Sessions),
		s.store.ScratchTable("own_places", like("internal.places"), s.ledger.Dimensions),
		s.store.ScratchTable("own_usage", like("internal.owned_usage"), s.ledger.Usage),
		s.store.ScratchTable("own_intervals", like("internal.owned_intervals"), s.ledger.Intervals),
		s.store.ScratchTable("own_costs", "(key BIGINT, cost DOUBLE)", s.costs(prices)))
	if err != nil {
		return err
	}
	const attribution = "s.id AS session_id, s.provider, p.project, p.folder, p.branch, p.model"
	const joins = "JOIN own_sessions s ON s.no = r.session_no JOIN own_places p ON p.no = r.place_no"
	const usage = `SELECT r.key, r.time, input, output, cache_read, cache_write, cache_write_1h, client_cost, whole_session,
		` + attribution + `, c.cost FROM own_usage r ` + joins + ` LEFT JOIN own_costs c ON c.key = r.key`
	const intervals = `SELECT r.key, epoch_ms(r.start_time) AS start_ms, epoch_ms(r.time) AS end_ms,
		` + attribution + ` FROM own_intervals r ` + joins
	// A row that ends no gap here may end one on another host, and this host has it too.
	gapless := fmt.Sprintf(`SELECT key, epoch_ms(min(time)) AS end_ms FROM %s ANTI JOIN own_intervals USING (key)
		WHERE time IS NOT NULL AND %s GROUP BY key`, s.rowsOf(inventory.Events), isOwnRow)
	s.tables = append(s.tables,
		exportTable{name: "usage", query: usage, time: "time", order: "time, key"},
		exportTable{name: "intervals", query: intervals + " UNION ALL BY NAME " + gapless, time: "epoch_ms(end_ms)", order: "end_ms, key"})
	return nil
}
