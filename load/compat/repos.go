package compat

import (
	"maps"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// repoIdentityRow is a project that the sidecar of identities names.
type repoIdentityRow struct {
	ID          string       `json:"id"`
	StableName  string       `json:"stableName"`
	DisplayName optionalText `json:"displayName,omitempty"`
	Description optionalText `json:"description,omitempty"`
	Confidence  string       `json:"confidence"`
	Source      string       `json:"source"`
	Metadata    any          `json:"metadata,omitempty"`
}

func (b builder) repoIdentities() []repoIdentityRow {
	return mapSlice(b.Ledger.RepoIdentities, func(identity *ledger.RepoIdentity) repoIdentityRow {
		return repoIdentityRow{
			ID:          identity.ID,
			StableName:  identity.StableName,
			DisplayName: b.text(identity.DisplayName),
			Description: b.text(identity.Description),
			Confidence:  identity.Confidence,
			Source:      record.IdentityFile,
			Metadata:    b.repoMetadata(identity.Metadata, nil),
		}
	})
}

// repoMetadata returns the metadata of a line of the sidecar, with the line's evidence added.
func (b builder) repoMetadata(written []byte, evidence []string) any {
	if len(written) == 0 && len(evidence) == 0 {
		return b.noMetadata()
	}
	metadata := parseSidecarMetadata(written)
	metadata.setList("evidence", evidence)
	return metadata
}

// repoObservationRow says where a repo identity was, and when.
type repoObservationRow struct {
	ID             string       `json:"id"`
	RepoIdentityID optionalText `json:"repoIdentityId,omitempty"`
	Path           optionalText `json:"path,omitempty"`
	Bucket         optionalText `json:"bucket,omitempty"`
	RemoteURL      optionalText `json:"remoteUrl,omitempty"`
	ValidFrom      optionalTime `json:"validFrom,omitempty"`
	ValidTo        optionalTime `json:"validTo,omitempty"`
	Confidence     string       `json:"confidence"`
	Source         string       `json:"source"`
	EvidenceID     optionalText `json:"evidenceId,omitempty"`
	Metadata       any          `json:"metadata,omitempty"`
}

func (b builder) repoObservations() []repoObservationRow {
	return mapSlice(b.Ledger.RepoObservations, func(observation *ledger.RepoObservation) repoObservationRow {
		return repoObservationRow{
			ID:             observation.ID,
			RepoIdentityID: b.text(observation.IdentityID),
			Path:           b.text(observation.Path),
			Bucket:         b.text(observation.Bucket),
			RemoteURL:      b.text(observation.Remote),
			ValidFrom:      b.time(observation.ValidFrom),
			ValidTo:        b.time(observation.ValidTo),
			Confidence:     observation.Confidence,
			Source:         record.IdentityFile,
			EvidenceID:     b.text(""),
			Metadata:       b.repoMetadata(observation.Metadata, observation.Evidence),
		}
	})
}

// repoEventRow is something that happened to a repository.
type repoEventRow struct {
	ID                    string       `json:"id"`
	EventType             string       `json:"eventType"`
	RepoIdentityID        optionalText `json:"repoIdentityId,omitempty"`
	RelatedRepoIdentityID optionalText `json:"relatedRepoIdentityId,omitempty"`
	FromPath              optionalText `json:"fromPath,omitempty"`
	ToPath                optionalText `json:"toPath,omitempty"`
	Timestamp             optionalTime `json:"timestamp,omitempty"`
	Confidence            string       `json:"confidence"`
	Source                string       `json:"source"`
	EvidenceID            optionalText `json:"evidenceId,omitempty"`
	ManualReviewRequired  bool         `json:"manualReviewRequired"`
	Summary               optionalText `json:"summary,omitempty"`
	// Metadata is a *moveMetadata if a manifest recorded the event.
	Metadata any `json:"metadata,omitempty"`
}

func (b builder) repoEvents() []repoEventRow {
	moves := b.movesByKey()
	return mapSlice(b.Ledger.RepoEvents, func(event *ledger.RepoEvent) repoEventRow {
		row := repoEventRow{
			ID:                    event.ID,
			EventType:             event.Type,
			RepoIdentityID:        b.text(event.IdentityID),
			RelatedRepoIdentityID: b.text(event.RelatedID),
			FromPath:              b.text(event.FromPath),
			ToPath:                b.text(event.ToPath),
			Timestamp:             b.time(event.Time),
			Confidence:            event.Confidence,
			Source:                event.Source,
			EvidenceID:            b.text(""),
			ManualReviewRequired:  event.NeedsReview,
			Summary:               b.text(event.Summary),
			Metadata:              b.repoMetadata(event.Metadata, event.Evidence),
		}
		if move := moves[event.Move]; move != nil {
			row.Metadata = move
		}
		return row
	})
}

// graphRepoEventRow repeats the operation of a move's metadata beside its columns.
type graphRepoEventRow struct {
	repoEventRow
	moveOperation
}

func (b builder) graphRepoEvents() []graphRepoEventRow {
	return mapSlice(b.repoEvents(), func(event *repoEventRow) graphRepoEventRow {
		row := graphRepoEventRow{repoEventRow: *event}
		if move, isMove := event.Metadata.(*moveMetadata); isMove {
			row.moveOperation = move.moveOperation
		}
		return row
	})
}

// repositoryRow is a git repository that sessions ran in.
type repositoryRow struct {
	ID string `json:"id"`
	// Path is the first by name of its folders.
	Path        string `json:"path,omitempty"`
	Name        string `json:"name"`
	VCS         string `json:"vcs"`
	FirstCommit string `json:"firstCommit,omitempty"`
}

func (b builder) repositories() []repositoryRow {
	byName := map[string]repositoryRow{}
	for i := range b.Ledger.Projects {
		for _, use := range b.Ledger.Projects[i].History {
			name := use.Repository
			if name == "" {
				continue
			}
			row, isListed := byName[name]
			if !isListed {
				row = repositoryRow{ID: record.PublicID("repo", name), Path: use.Folder, Name: name, VCS: "git"}
			}
			row.Path = min(row.Path, use.Folder)
			row.FirstCommit = max(row.FirstCommit, use.RootCommit)
			byName[name] = row
		}
	}
	return slices.Collect(maps.Values(byName))
}
