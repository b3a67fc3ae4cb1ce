package compat

import (
	"encoding/json"
	"maps"
	"strings"

	"astore/extract/record"
	"astore/load/internal/rowjson"
	"astore/transform"
)

const (
	byHand       = "manual-curation"
	fromOverlays = "lineage-overlays"
)

func lineageNameSource(n *record.LineageName) record.Source {
	return record.Source{Provider: n.Provider, Kind: "lineage_name_sidecar", URI: n.Path}
}

func curatedSource(kind string, origin record.SourceLine) record.Source {
	return record.Source{Provider: byHand, Kind: kind, URI: origin.Path}
}

func overlaySource(o *record.Overlay) record.Source {
	return curatedSource("manual_overlay", o.SourceLine)
}

func markSource(n *record.MarkRecord) record.Source {
	return curatedSource("observation_mark_sidecar", n.SourceLine)
}

func backupEvidenceSource(e *record.BackupEvidence) record.Source {
	return curatedSource("curated_report", e.SourceLine)
}

// sidecars lists the manifests and sidecars that said something, and the folders of manual exports.
func (l *layout) sidecars() (sources []record.Source) {
	isListed := map[record.Source]bool{}
	for _, list := range [][]record.Source{
		mapped(l.Ledger.Relocations, func(m *record.Relocation) record.Source {
			return record.Source{Provider: m.Provider, Kind: "relocation_manifest", URI: m.Path}
		}),
		mapped(l.Ledger.LineageNames, lineageNameSource), mapped(l.Ledger.Overlays, overlaySource),
		mapped(l.Ledger.MarkNotes, markSource), mapped(l.Ledger.BackupEvidence, backupEvidenceSource),
		mapped(l.Ledger.ManualExports, exportSource),
	} {
		for _, source := range list {
			if !isListed[source] {
				isListed[source], sources = true, append(sources, source)
			}
		}
	}
	if len(l.Ledger.RepoIdentities) > 0 {
		sources = append(sources, curatedSource("repo_identity_sidecar", record.SourceLine{Path: l.Dir.Path(record.IdentityFile)}))
	}
	return sources
}

// merged adds the fields of ours to an object that a person wrote. Text that is no JSON object is
// kept as a string, so that a bad sidecar cannot spoil an export.
func merged(written string, ours any) any {
	if written == "" {
		return ours
	}
	var fields, added map[string]json.RawMessage
	if json.Unmarshal([]byte(written), &fields) != nil || fields == nil {
		quoted, _ := json.Marshal(written) // Any string can be encoded.
		fields = map[string]json.RawMessage{"unparsed": quoted}
	}
	if ours != nil {
		text, _ := rowjson.Style{OneLine: true, OmitAbsent: true}.Text(ours) // Only a map or a channel fails.
		_ = json.Unmarshal([]byte(text), &added)
		maps.Copy(fields, added)
	}
	text, _ := json.Marshal(fields) // Each value has just been parsed.
	return rowjson.Raw(text)
}

func sentences(notes []string) string { return strings.Join(notes, "; ") }

// pinFacts is the metadata of a pinned lineage name.
type pinFacts struct {
	Root           string      `json:"root"`
	CurrentSession string      `json:"currentSession,omitempty"`
	SessionID      string      `json:"sessionId,omitempty"`
	Created        record.Time `json:"created,omitempty"`
	Updated        record.Time `json:"updated,omitempty"`
	Source         string      `json:"source,omitempty"`
	SidecarPath    string      `json:"sidecarPath"`
}

// noteFacts is the metadata of a label from an overlay or a mark.
type noteFacts struct {
	Cwd           string `json:"cwd,omitempty"`
	Source        string `json:"source,omitempty"`
	Note          string `json:"note,omitempty"`
	ObservationID string `json:"observationId,omitempty"`
	Reason        string `json:"reason,omitempty"`
}

func indexed[T any](rows []T, key func(*T) record.Key) map[record.Key]*T {
	byKey := make(map[record.Key]*T, len(rows))
	for i := range rows {
		byKey[key(&rows[i])] = &rows[i]
	}
	return byKey
}

func (l *layout) overlaysByKey() map[record.Key]*record.Overlay {
	return indexed(l.Ledger.Overlays, func(o *record.Overlay) record.Key { return o.Key })
}

func (l *layout) markNotesByKey() map[record.Key]*record.MarkRecord {
	return indexed(l.Ledger.MarkNotes, func(n *record.MarkRecord) record.Key { return n.Key })
}

func (l *layout) curatedLabels() []label {
	pins := indexed(l.Ledger.LineageNames, func(n *record.LineageName) record.Key { return n.Key })
	overlays, notes := l.overlaysByKey(), l.markNotesByKey()
	return mapped(l.Ledger.Labels, func(given *transform.Label) label {
		f := l.fileNamed(given.SessionID, given.ObservationID)
		row := label{ID: given.ID, TargetType: "session", TargetID: f.alias, LabelType: given.Type, Value: given.Value, Confidence: given.Confidence}
		if pin := pins[given.Note]; pin != nil {
			row.SourceID = lineageNameSource(pin).ID()
			row.Metadata = &pinFacts{pin.Root, pin.Current, pin.SessionID, pin.Created, pin.Updated, pin.Tool, pin.Path}
		} else if o := overlays[given.Note]; o != nil {
			row.SourceID, row.Metadata = overlaySource(o).ID(), &noteFacts{Cwd: o.Cwd, Source: o.Source, Note: sentences(o.Notes)}
		} else if note := notes[given.Note]; note != nil {
			row.SourceID, row.Metadata = markSource(note).ID(), &noteFacts{ObservationID: f.observationID, Reason: note.Reason}
		}
		return row
	})
}

func (l *layout) pathAliases() []alias {
	return mapped(l.Ledger.FolderAliases(), func(a *transform.FolderAlias) alias {
		return alias{ID: a.ID, AliasType: "path", FromValue: a.Folder, ToValue: a.Label, Confidence: a.Confidence, Notes: sentences(a.Notes)}
	})
}

type classificationFacts struct {
	ContinuationConfidence string   `json:"continuationConfidence,omitempty"`
	DisplayLabel           string   `json:"displayLabel,omitempty"`
	Evidence               []string `json:"evidence,omitempty"`
}

func (l *layout) classifications() []classification {
	return mapped(l.Ledger.Classifications(), func(c *transform.Classification) classification {
		return classification{
			ID: c.ID, TargetType: "edge", TargetID: c.EdgeID, Classification: c.LineageKind, Confidence: c.Confidence, Source: fromOverlays,
			Notes: sentences(c.Notes), Metadata: &classificationFacts{c.ContinuationConfidence, c.Label, c.Evidence},
		}
	})
}
