package parquet

import (
	"errors"
	"fmt"

	"astore/load/store"
	"astore/transform"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// exportTable is a table of an export, as a query.
type exportTable struct {
	name, query string
	// time is SQL for the time that decides a row's month, and order for the order within it.
	time, order string
}

// stageFacts returns the tables for an import: the facts' inventory, and the stored rows of its observations.
func stageFacts(from *store.Store, facts *ledger.Facts) ([]exportTable, error) {
	var tables []exportTable
	for _, t := range inventory.ExportedTables() {
		staged := "own_" + t.ExportName
		if err := from.ScratchTable(staged, like(t.Name), t.In(&facts.Inventory).Interface()); err != nil {
			return nil, err
		}
		query := "SELECT " + exportedColumns(t).list() + " FROM " + staged
		tables = append(tables, exportTable{name: t.ExportName, query: query, time: "NULL::TIMESTAMP", order: "ALL"})
	}
	for _, t := range inventory.RowTables() {
		joins := "JOIN internal.contexts c ON c.no = " + contextColumn
		if hasKind(t) {
			joins += " JOIN internal.kinds k ON k.no = " + kindColumn
		}
		query := fmt.Sprintf("SELECT %s FROM %s %s WHERE observation_key IN (SELECT key FROM own_observations)",
			exportedColumns(t).list(), t.Name, joins)
		tables = append(tables, exportTable{name: t.ExportName, query: query, time: "time", order: "ALL"})
	}
	return tables, nil
}

// like defines a scratch table with the columns of another.
func like(table string) string { return "AS FROM " + table + " LIMIT 0" }

// stageTotals returns the tables for other engines. Their keys are the same on every host, so that
// counting once needs no provider's rules.
func stageTotals(from *store.Store, facts *ledger.Facts, hostName string) ([]exportTable, error) {
	own := transform.Derive(facts, transform.Options{Host: hostName})
	err := errors.Join(
		from.ScratchTable("own_sessions", like("sessions"), own.Sessions),
		from.ScratchTable("own_places", like("internal.places"), own.Dimensions),
		from.ScratchTable("own_usage", like("internal.owned_usage"), own.Usage),
		from.ScratchTable("own_intervals", like("internal.owned_intervals"), own.Intervals))
	if err != nil {
		return nil, err
	}
	const attributed = `, s.id AS session_id, s.provider, p.project, p.folder, p.branch, p.model FROM %s r
		JOIN own_sessions s ON s.no = r.session_no JOIN own_places p ON p.no = r.place_no`
	usage := "SELECT r.key, r.time, input, output, cache_read, cache_write, cache_write_1h, client_cost, whole_session" +
		fmt.Sprintf(attributed, "own_usage")
	intervals := "SELECT r.key, epoch_ms(r.start_time) AS start_ms, epoch_ms(r.time) AS end_ms" +
		fmt.Sprintf(attributed, "own_intervals")
	// A row that ends no gap here may end one on another host, and this host has it too.
	const gapless = `SELECT key, epoch_ms(min(time)) AS end_ms FROM internal.events ANTI JOIN own_intervals USING (key)
		WHERE time IS NOT NULL AND observation_key IN (SELECT key FROM own_observations) GROUP BY key`
	return []exportTable{
		{name: "usage", query: usage, time: "time", order: "time, key"},
		{name: "intervals", query: intervals + " UNION ALL BY NAME " + gapless, time: "epoch_ms(end_ms)", order: "end_ms, key"},
	}, nil
}
