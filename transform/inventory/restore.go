package inventory

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Restoration says how the rows of an earlier store of this machine enter the present one.
type Restoration struct {
	// PassLimits has an entry for each observation of the earlier store.
	PassLimits []PassLimit
	// Contexts and Kinds turn the earlier store's numbers into the present one's.
	Contexts, Kinds []Renumbering
}

// PassLimit is the highest pass that an observation's restored rows may have. Where the present store
// knows the file, it is below the file's own pass, so that those rows are absent.
type PassLimit struct {
	Observation record.Key `db:"own_key"`
	Pass        int32      `db:"pass_limit"`
}

// Renumbering is one value's number in two dictionaries.
type Renumbering struct {
	Old int32 `db:"old_number"`
	New int32 `db:"new_number"`
}

// Restore takes an earlier store's inventory into the present one, with all its hosts. Where both know
// a file, the present account stands, and the history that only the earlier one has is added as absent.
// What the present store may not hold is taken out of the earlier inventory first.
func Restore(present, earlier *ledger.Inventory, keepsTitles bool) Restoration {
	Scrub(earlier)
	DropExclusionTombstones(earlier)
	if !keepsTitles {
		dropGeneratedTitles(earlier)
	}
	earlier.Problems = slices.DeleteFunc(earlier.Problems, func(p record.Problem) bool {
		return p.File == 0 || p.File == importProblems
	})
	dropWithdrawn(present, earlier)

	var restoration Restoration
	files := present.FilesByKey()
	for i := range earlier.Observations {
		observation := &earlier.Observations[i]
		limit := PassLimit{Observation: observation.Key, Pass: math.MaxInt32}
		if file := files[observation.File]; file != nil {
			limit.Pass = file.Pass - 1
		}
		observation.Pass = min(observation.Pass, limit.Pass)
		restoration.PassLimits = append(restoration.PassLimits, limit)
	}

	isKnown := func(file record.Key) bool { return files[file] != nil }
	for _, t := range tablesOf(OfHost, OfFile, OfEveryHost) {
		t.In(present).Set(t.supersede(t.In(earlier), t.In(present), isKnown))
	}
	for _, host := range agentHosts(earlier) {
		present.AgentHistory = present.Adopt(earlier.OfHost(host), host)
	}

	dictionary := NewDictionary(present)
	restoration.Contexts = renumber(earlier.Contexts, &dictionary.Contexts)
	restoration.Kinds = renumber(earlier.Kinds, &dictionary.Kinds)
	SaveDictionary(present, dictionary)
	return restoration
}

// dropWithdrawn removes what an earlier parser saw in a file that has not changed since, and in which the
// present store found no session. A file that was emptied or spoilt gets its history back.
func dropWithdrawn(present, earlier *ledger.Inventory) {
	withoutSession := present.FilesByKey()
	for i := range present.Observations {
		delete(withoutSession, present.Observations[i].File)
	}
	earlierFiles := earlier.FilesByKey()
	earlier.Observations = slices.DeleteFunc(earlier.Observations, func(o record.Observation) bool {
		now, then := withoutSession[o.File], earlierFiles[o.File]
		if now == nil || then == nil || now.Unreadable || now.Lines == 0 {
			return false
		}
		// Such a file is not read to its end, so it has no checksum to compare.
		return now.Size == then.Size && now.Modified == then.Modified
	})
}

func agentHosts(inv *ledger.Inventory) []string {
	var hosts []string
	for i := range inv.KnownAgents {
		hosts = append(hosts, inv.KnownAgents[i].Source.Host)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func renumber[T comparable](values []T, into *record.Numbering[T]) []Renumbering {
	numbers := make([]Renumbering, len(values))
	for i, value := range values {
		numbers[i] = Renumbering{Old: int32(i), New: into.Number(value)}
	}
	return numbers
}

// RestoreRowsSQL adds the rows of the database "earlier" that the store lacks, for one part of the
// observations. It needs a Restoration as the tables pass_limits, new_contexts and new_kinds.
//
// An event that an older parser read is added even if the store has its key, so that the rule for
// corrected parsers sees it and takes its records out again. The records of an event that the store
// has from the same parser are added only where they are larger: any other was replaced by that rule.
func RestoreRowsSQL(part Partition) string {
	isOfPart := part.holds("observation_key")
	script := fmt.Sprintf(`CREATE OR REPLACE TEMP TABLE known_events AS
		SELECT observation_key, pass, row_number, key FROM (FROM earlier.internal.events WHERE %[1]s) r
		SEMI JOIN (FROM internal.events WHERE %[1]s) s
			ON s.observation_key = r.observation_key AND s.key = r.key AND s.parser_version <= r.parser_version;`, isOfPart)
	script += Events.insertRestoredSQL(fmt.Sprintf(`FROM (FROM earlier.internal.events WHERE %s)
		ANTI JOIN known_events USING (observation_key, pass, row_number, key)`, isOfPart))
	for _, t := range []Table{Usage, Tools, Details} {
		script += t.insertRestoredSQL(t.missingRecordsSQL(isOfPart))
	}
	return script
}

// missingRecordsSQL selects the earlier store's records that are to be added to a table.
func (t Table) missingRecordsSQL(isOfPart string) string {
	amount := "0"
	isOfWholeSession := "false"
	if t.Amount != "" {
		amount = t.Amount
		isOfWholeSession = t.OfWholeSession
	}
	return fmt.Sprintf(`SELECT r.* EXCLUDE (amount, is_of_whole_session)
		FROM (SELECT *, %[3]s AS amount, %[4]s AS is_of_whole_session FROM earlier.%[1]s WHERE %[2]s) r
		LEFT JOIN (SELECT observation_key, %[5]s, max(%[3]s) AS amount FROM %[1]s WHERE %[2]s GROUP BY ALL) s
			ON s.observation_key = r.observation_key AND %[6]s
		LEFT JOIN (SELECT DISTINCT observation_key, pass, row_number FROM known_events) e
			ON e.observation_key = r.observation_key AND e.pass = r.pass AND e.row_number = r.row_number
		WHERE if(s.key IS NULL, e.observation_key IS NULL OR is_of_whole_session, s.amount < r.amount)`,
		t.Name, isOfPart, amount, isOfWholeSession, strings.Join(t.Key, ", "), t.isSameRecord("s", "r"))
}

// insertRestoredSQL adds some of the earlier store's rows, with the present store's numbers.
func (t Table) insertRestoredSQL(rows string) string {
	replaced := "least(pass, pass_limit) AS pass, c.new_number AS context_id"
	joins := "JOIN pass_limits ON own_key = observation_key JOIN new_contexts c ON c.old_number = context_id"
	if fieldIndex(t.RowType(), "db", "kind_id") != nil {
		replaced += ", k.new_number AS kind_id"
		joins += " JOIN new_kinds k ON k.old_number = kind_id"
	}
	// Rows of one file stay together, which is what their compression and deriving count on.
	return fmt.Sprintf(`INSERT INTO %s BY NAME FROM (SELECT r.* REPLACE (%s) FROM (%s) r %s)
		ORDER BY observation_key, pass, row_number, key;`, t.Name, replaced, rows, joins)
}
