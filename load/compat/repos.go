package compat

import (
	"astore/extract/record"
	"astore/transform"
)

// identityOf gives the id of the identity behind a project, or "".
func (l *layout) identityOf(project string) string {
	if known := l.projects()[project]; known != nil {
		return known.IdentityID
	}
	return ""
}

// withEvidence gives a sidecar line's metadata.
func withEvidence(metadata []byte, evidence []string) any {
	if len(evidence) == 0 {
		return merged(string(metadata), nil)
	}
	return merged(string(metadata), &struct {
		Evidence []string `json:"evidence"`
	}{evidence})
}

func (l *layout) repoIdentities() []repoIdentity {
	return mapped(l.Ledger.RepoIdentities, func(r *transform.RepoIdentity) repoIdentity {
		return repoIdentity{r.ID, r.StableName, r.DisplayName, r.Description, r.Confidence, record.IdentityFile, withEvidence(r.Metadata, nil)}
	})
}

func (l *layout) repoObservations() []repoObservation {
	return mapped(l.Ledger.RepoObservations, func(r *transform.RepoObservation) repoObservation {
		return repoObservation{
			r.ID, r.IdentityID, r.Path, r.Bucket, r.Remote, r.ValidFrom, r.ValidTo, r.Confidence, record.IdentityFile, "",
			withEvidence(r.Metadata, r.Evidence),
		}
	})
}

func (l *layout) repoEvents() []repoEvent {
	moves := l.moveFacts()
	return mapped(l.Ledger.RepoEvents, func(e *transform.RepoEvent) repoEvent {
		row := repoEvent{
			e.ID, e.Type, e.IdentityID, e.RelatedID, e.FromPath, e.ToPath, e.Time, e.Confidence, e.Source, "", e.NeedsReview, e.Summary,
			withEvidence(e.Metadata, e.Evidence),
		}
		if move := moves[e.Move]; move != nil {
			row.Metadata = move
		}
		return row
	})
}

// repositories has a row for each repository that sessions ran in, under the first of its folders by name.
func (l *layout) repositories() (rows []repository) {
	index := map[string]int{}
	for i := range l.Ledger.Projects {
		for _, use := range l.Ledger.Projects[i].History {
			if use.Repository == "" {
				continue
			}
			at, isKnown := index[use.Repository]
			if !isKnown {
				at, index[use.Repository] = len(rows), len(rows)
				rows = append(rows, repository{ID: record.PublicID("repo", use.Repository), Path: use.Folder, Name: use.Repository, VCS: "git"})
			}
			rows[at].Path, rows[at].FirstCommit = min(rows[at].Path, use.Folder), max(rows[at].FirstCommit, use.RootCommit)
		}
	}
	return rows
}
