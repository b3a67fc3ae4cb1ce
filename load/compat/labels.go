package compat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"astore/extract/record"
	"astore/transform/ledger"
)

// titleLabel is the type of the label that has a session's title.
const titleLabel = "display_name"

// labelRow is a session's folder, title or keywords, or a name that a person gave it.
type labelRow struct {
	ID         string `json:"id"`
	TargetType string `json:"targetType"`
	TargetID   string `json:"targetId"`
	LabelType  string `json:"labelType"`
	Value      string `json:"value"`
	Confidence string `json:"confidence,omitempty"`
	SourceID   string `json:"sourceId,omitempty"`
	Metadata   any    `json:"metadata,omitempty"`
}

func (b builder) labels(hasTitle func(*file) bool) []labelRow {
	rows := make([]labelRow, 0, len(b.files))
	add := func(f *file, row labelRow) {
		if row.Value == "" || row.LabelType == titleLabel && !hasTitle(f) {
			return
		}
		row.TargetType = sessionTarget
		row.TargetID = f.alias
		if row.ID == "" {
			row.ID = record.PublicID("label", f.alias, row.LabelType, row.Value)
		}
		if row.Metadata == nil {
			row.Metadata = b.noMetadata()
		}
		rows = append(rows, row)
	}

	const observed = "observed"
	for _, f := range b.files {
		add(f, labelRow{LabelType: "cwd", Value: f.cwd(), Confidence: observed, SourceID: f.SourceID})
		add(f, labelRow{LabelType: titleLabel, Value: f.session.Title, Confidence: observed, SourceID: f.SourceID})
		add(f, labelRow{LabelType: "keywords", Value: keywords(f.session.Title), Confidence: derived})
	}
	records := b.labelRecords()
	for i := range b.Ledger.Labels {
		label := &b.Ledger.Labels[i]
		f := b.findFile(label.SessionID, label.ObservationID)
		add(f, records.curatedLabel(label, f))
	}
	return rows
}

// keywords returns the distinct words of a title, without the short ones, as a sorted list.
func keywords(title string) string {
	const minLength = 3
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	words := strings.FieldsFunc(strings.ToLower(title), isSeparator)
	words = slices.DeleteFunc(words, func(word string) bool { return utf8.RuneCountInString(word) < minLength })
	return strings.Join(sortedSet(words), ", ")
}

// labelRecords are the sidecar records that a curated label can come from, by their keys.
type labelRecords struct {
	lineageNames map[record.Key]*record.LineageName
	overlays     map[record.Key]*record.Overlay
	marks        map[record.Key]*record.MarkRecord
}

func (x *index) labelRecords() labelRecords {
	return labelRecords{
		lineageNames: byKey(x.Ledger.LineageNames, func(n *record.LineageName) record.SourceLine { return n.SourceLine }),
		overlays:     x.overlaysByKey(),
		marks:        x.markRecordsByKey(),
	}
}

type lineageNameMetadata struct {
	Root           string      `json:"root,omitempty"`
	CurrentSession string      `json:"currentSession,omitempty"`
	SessionID      string      `json:"sessionId,omitempty"`
	Created        record.Time `json:"created,omitempty"`
	Updated        record.Time `json:"updated,omitempty"`
	Source         string      `json:"source,omitempty"`
	SidecarPath    string      `json:"sidecarPath"`
}

type overlayLabelMetadata struct {
	Cwd    string `json:"cwd,omitempty"`
	Source string `json:"source,omitempty"`
	Note   string `json:"note,omitempty"`
}

type markLabelMetadata struct {
	ObservationID string `json:"observationId,omitempty"`
	Reason        string `json:"reason,omitempty"`
}

// curatedLabel returns the row of a label that a person gave to a file, without its target.
func (r labelRecords) curatedLabel(label *ledger.Label, f *file) labelRow {
	row := labelRow{ID: label.ID, LabelType: label.Type, Value: label.Value, Confidence: label.Confidence}
	name := r.lineageNames[label.Note]
	overlay := r.overlays[label.Note]
	mark := r.marks[label.Note]
	switch {
	case name != nil:
		row.SourceID = lineageNameSource(name).ID()
		row.Metadata = &lineageNameMetadata{
			Root:           name.Root,
			CurrentSession: name.Current,
			SessionID:      name.SessionID,
			Created:        name.Created,
			Updated:        name.Updated,
			Source:         name.Tool,
			SidecarPath:    name.Path,
		}
	case overlay != nil:
		row.SourceID = overlaySource(overlay).ID()
		row.Metadata = &overlayLabelMetadata{Cwd: overlay.Cwd, Source: overlay.Source, Note: joinNotes(overlay.Notes)}
	case mark != nil:
		row.SourceID = markSource(mark).ID()
		row.Metadata = &markLabelMetadata{ObservationID: f.observationID, Reason: mark.Reason}
	}
	return row
}
