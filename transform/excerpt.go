package transform

import (
	"astore/extract/record"
	"astore/transform/clusters"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// Excerpt returns facts in which to look for anything that is forgotten or excluded. It has the whole
// inventory and the rows of the dirty clusters. The clean ones have passed the same rules, so each of
// their observations has only a few invented events, which keep its times and its folders in use.
//
// It returns nil if the dirty clusters are more than a batch.
func (p *Plan) Excerpt() (*ledger.Facts, error) {
	dirty := clusters.Observations(p.dirty...)
	if p.countRows(dirty...) > p.batchRows {
		return nil, nil
	}
	facts := &ledger.Facts{Inventory: *p.inventory}
	if err := p.store.ReadRowsOf(dirty, facts); err != nil {
		return nil, err
	}
	contextOf := map[string]record.ContextID{}
	for id := range facts.Contexts {
		contextOf[facts.Contexts[id].Cwd] = record.ContextID(id)
	}
	for _, n := range p.graph.Nodes {
		if p.isClean[n.No] {
			for _, observation := range n.Observations {
				facts.Events = appendOutline(facts.Events, observation, contextOf)
			}
		}
	}
	return facts, nil
}

// appendOutline appends an event at an observation's first time, and one at its last in each of its folders.
func appendOutline(
	events []record.EventHeader, observation *sessions.Observation, contextOf map[string]record.ContextID,
) []record.EventHeader {
	if observation.Events == 0 {
		return events
	}
	position := record.Position{Observation: observation.Key, Pass: observation.Pass}
	add := func(time record.Time, cwd string) {
		position.Row++
		key := observation.Key.WithInt(int64(position.Row))
		events = append(events, record.EventHeader{Position: position, Key: key, Time: time, Context: contextOf[cwd]})
	}
	cwds := observation.Summary.Cwds
	if len(cwds) == 0 {
		cwds = []string{""}
	}
	add(observation.First, cwds[0])
	for _, cwd := range cwds {
		add(observation.Last, cwd)
	}
	return events
}
