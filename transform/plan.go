package transform

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"astore/extract/record"
	"astore/transform/clusters"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// Store holds the rows of the facts, and what the last run derived from them.
type Store interface {
	RowReader
	// ReadMemo returns an empty memo if all has to be derived.
	ReadMemo() (*ledger.Memo, error)
	// ReadEventKeysOf returns events that need have only their observation, pass and key.
	ReadEventKeysOf(observations []record.Key) ([]record.EventHeader, error)
	// ScanKeys shows at least every row that has the key of a row of some observations.
	ScanKeys(observations []record.Key, visit func([]ledger.HeldKey)) error
	// DropOwnedRows removes the owned rows of the sessions that have these serials.
	DropOwnedRows(serials []ledger.SessionNo) error
	AddOwnedRows(rows *ledger.OwnedRows) error
}

// PlanOptions say how a run derives.
type PlanOptions struct {
	Options
	// Rules is a hash of what is forgotten and excluded. When it changes, no cluster is clean.
	Rules record.Key
	// BatchRows is about how many rows are in memory at once, unless one cluster has more.
	BatchRows int64
}

// Plan says which sessions a run has to count again.
type Plan struct {
	*derivation
	*batchReader
	store   Store
	earlier *ledger.Memo
	// isClean is indexed by SessionNo. It marks the sessions whose stored results still hold.
	isClean []bool
	// dirty are the clusters of all other sessions.
	dirty []clusters.Cluster
}

// NewPlan compares a store's facts with its memo. The inventory is the store's, and need not be saved yet.
func NewPlan(store Store, inventory *ledger.Inventory, options PlanOptions) (_ *Plan, err error) {
	p := &Plan{store: store}
	if p.earlier, err = store.ReadMemo(); err != nil {
		return nil, err
	}
	if p.batchReader, err = newBatchReader(store, inventory, options.BatchRows); err != nil {
		return nil, err
	}
	list, changed := p.keptSummaries(inventory)
	grouper := clusters.NewGrouper(p.countRows(changed...))
	// An observation that is gone leaves the others of its group together, which does no harm.
	for i := range list {
		if list[i].Group != 0 {
			grouper.Join(list[i].Group, list[i].Observation)
		}
	}
	fresh, err := p.summarize(changed, grouper)
	if err != nil {
		return nil, err
	}

	// The graph does not depend on the groups, so it is made while the stored keys are searched.
	var searching errgroup.Group
	if len(list) > 0 && len(fresh) > 0 {
		searching.Go(func() error { return store.ScanKeys(changed, grouper.Match) })
	}
	list = append(list, fresh...)
	p.derivation = newDerivation(inventory, sessions.IndexSummaries(list), options.Options)
	if err := searching.Wait(); err != nil {
		return nil, err
	}
	for i := range list {
		list[i].Group = grouper.Group(list[i].Observation)
	}
	p.memo.Summaries = list
	p.findDirty(changed, options.Rules)
	return p, nil
}

// keptSummaries returns the earlier summaries that still hold, and the observations that need a new one.
func (p *Plan) keptSummaries(inventory *ledger.Inventory) (kept []ledger.Summary, changed []record.Key) {
	lacksSummary := make(map[record.Key]bool, len(inventory.Observations))
	for i := range inventory.Observations {
		lacksSummary[inventory.Observations[i].Key] = true
	}
	kept = slices.DeleteFunc(p.earlier.Summaries, func(summary ledger.Summary) bool {
		tally := p.tallies[summary.Observation]
		return !lacksSummary[summary.Observation] || tally.HasNewRows || tally.Fingerprint != summary.Fingerprint
	})
	for i := range kept {
		delete(lacksSummary, kept[i].Observation)
	}
	changed = slices.SortedFunc(maps.Keys(lacksSummary), func(a, b record.Key) int {
		return cmp.Or(cmp.Compare(p.tallies[a].Offset, p.tallies[b].Offset), cmp.Compare(a, b))
	})
	return kept, changed
}

// summarize returns the summaries of some observations, without their groups, and indexes their keys.
func (p *Plan) summarize(observations []record.Key, grouper *clusters.Grouper) (list []ledger.Summary, err error) {
	for batch := range inBatches(observations, p.batchRows, func(key record.Key) int64 { return p.tallies[key].Rows }) {
		if err := p.store.ReadRowsOf(batch, &p.batch); err != nil {
			return nil, err
		}
		grouper.Index(&p.batch)
		summaries := sessions.Summarize(&p.batch)
		for _, key := range batch {
			summary := *summaries.Of(key)
			summary.Observation = key
			summary.Fingerprint = p.tallies[key].Fingerprint
			list = append(list, summary)
		}
	}
	return list, nil
}

// findDirty finds the clusters that have other rows or another hash than they were counted with.
func (p *Plan) findDirty(changed []record.Key, rules record.Key) {
	countedWith := make([]record.Key, len(p.graph.Nodes))
	for no := range p.earlier.SessionMemos {
		if n := p.nodesByID[p.earlier.Sessions[no].ID]; n != nil {
			countedWith[n.No] = p.earlier.SessionMemos[no].InputHash
		}
	}
	for _, key := range changed {
		if observation := p.graph.Observation(key); observation != nil {
			countedWith[observation.Node.No] = 0
		}
	}
	p.isClean = make([]bool, len(p.graph.Nodes))
	for _, cluster := range clusters.Find(p.graph, p.timeline) {
		hash := cluster.InputHash.WithInt(int64(rules))
		isDirty := slices.ContainsFunc(cluster.Nodes, func(n *sessions.Node) bool { return countedWith[n.No] != hash })
		if isDirty {
			p.dirty = append(p.dirty, cluster)
		}
		for _, n := range cluster.Nodes {
			p.isClean[n.No] = !isDirty
			p.memo.SessionMemos[n.No].InputHash = hash
		}
	}
}
