package transform

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
)

func (d *derivation) deriveIdentities() {
	projects := d.places.projects
	d.ledger.Identities = projects.curation.Identities
	d.ledger.Problems = append(d.ledger.Problems, projects.curation.problems...)
	for _, move := range d.ledger.Moves() {
		if move.Relation != record.RepoMove {
			continue
		}
		from, to := cmp.Or(move.SourceRepo, move.FromCwd), cmp.Or(move.TargetRepo, move.ToCwd)
		d.ledger.RepoEvents = append(d.ledger.RepoEvents, ledger.RepoEvent{
			ID:   record.PublicID("repo_event", "repo_move", move.Time.String(), from, to, move.Source, move.Destination),
			Type: "move", FromPath: from, ToPath: to, Time: move.Time, Confidence: move.Confidence, Source: move.Tool,
			Summary: "Repo moved: " + from + " -> " + to, Move: move.Key,
		})
	}
	projects.addHistory(d.ledger)
}
