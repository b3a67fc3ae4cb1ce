package compat

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"astore/extract/record"
)

const (
	fromRowTimes = "event-row-timestamps"
	metadataOnly = "metadata-only"
)

// fileFacts is the metadata of an observation.
type fileFacts struct {
	Cwd         string   `json:"cwd,omitempty"`
	DisplayName string   `json:"displayName,omitempty"`
	Present     bool     `json:"present"`
	Coverage    coverage `json:"timestampCoverage"`
}

type coverage struct {
	TimestampedRows int32       `json:"timestampedRows"`
	TotalRows       int32       `json:"totalRows"`
	Coverage        float64     `json:"coverage"`
	FirstEventAt    record.Time `json:"firstEventAt,omitempty"`
	LastEventAt     record.Time `json:"lastEventAt,omitempty"`
	Source          string      `json:"source"`
}

// sessionFacts is the metadata of a session.
type sessionFacts struct {
	fileFacts
	LedgerSessionID string `json:"ledgerSessionId"`
	// CopyOf names the file that has the time and the edges of a session in several files.
	CopyOf         string           `json:"copyOf,omitempty"`
	RepoIdentityID string           `json:"repoIdentityId,omitempty"`
	MessageCount   int32            `json:"messageCount,omitempty"`
	Trivial        bool             `json:"trivial,omitempty"`
	Compaction     *compactionFacts `json:"compaction,omitempty"`
	Visit          *visit           `json:"visitRowMetrics,omitempty"`
	ActiveTime     *sessionTime     `json:"activeTime,omitempty"`
}

func (f *file) facts() fileFacts {
	return fileFacts{f.cwd(), f.session.Title, f.Present,
		coverage{f.TimedEvents, f.Events, float64(f.TimedEvents) / float64(max(f.Events, 1)), f.First, f.Last, fromRowTimes}}
}

func (l *layout) sessionFacts(f *file) *sessionFacts {
	facts := &sessionFacts{fileFacts: f.facts(), LedgerSessionID: f.SessionID, RepoIdentityID: l.identityOf(f.session.Project)}
	if !f.isBest() {
		facts.CopyOf = l.best[f.SessionID].alias
		return facts
	}
	facts.MessageCount, facts.Trivial = f.session.Messages, f.isRead && f.session.Messages+f.session.InheritedEvents == 0
	facts.Compaction, facts.Visit, facts.ActiveTime = l.compactions()[f.SessionID], l.visits()[f.SessionID], l.timeOf(f)
	return facts
}

func (l *layout) sessions() []session {
	return mapped(l.files, func(at **file) session {
		f := *at
		return session{
			ID: f.alias, Provider: f.Provider, ProviderSessionID: f.ProviderID, CanonicalKey: f.canonicalKey,
			FirstSeenAt: f.First, LastSeenAt: f.Last, StartTimestamp: cmp.Or(f.Born, f.First), EndTimestamp: f.Last,
			EventCount: f.Events, LineCount: f.Lines, ByteCount: f.Size, ContentSHA256: f.SHA256, Metadata: l.sessionFacts(f),
		}
	})
}

func (l *layout) observations() []observation {
	return mapped(l.files, func(at **file) observation {
		f := *at
		row := observation{
			ID: f.observationID, SessionID: f.alias, SourceID: f.SourceID, Path: f.Path, ProviderSessionID: f.ProviderID,
			FileMtime: f.Modified, LineCount: f.Lines, FirstEventAt: f.First, LastEventAt: f.Last, ContentSHA256: f.SHA256,
			Metadata: new(f.facts()),
		}
		if f.isRead {
			row.FileSize = &f.Size
		}
		if f.RootKind == record.Archive {
			row.SnapshotLabel = "external-import"
		}
		return row
	})
}

// sources lists the places that sessions were found in, and the sidecars that said something.
func (l *layout) sources() []source {
	var rows []source
	index := map[string]int{}
	for _, f := range l.files {
		at, isKnown := index[f.SourceID]
		if !isKnown {
			at, index[f.SourceID] = len(rows), len(rows)
			rows = append(rows, sourceRow(f.source()))
		}
		rows[at].FirstObservedAt, rows[at].LastObservedAt = record.Earliest(rows[at].FirstObservedAt, f.First), max(rows[at].LastObservedAt, f.Last)
	}
	for _, sidecar := range l.sidecars() {
		rows = append(rows, sourceRow(sidecar))
	}
	return rows
}

func sourceRow(s record.Source) source {
	return source{ID: s.ID(), Provider: s.Provider, Kind: s.Kind, URI: s.URI, Label: filepath.Base(s.URI)}
}

func sessionLabel(f *file, labelType, value, confidence, sourceID string) label {
	return label{
		ID: record.PublicID("label", f.alias, labelType, value), TargetType: "session", TargetID: f.alias,
		LabelType: labelType, Value: value, Confidence: confidence, SourceID: sourceID,
	}
}

// labels lists what files say of themselves, and what people said of them.
func (l *layout) labels() []label {
	rows := make([]label, 0, len(l.files))
	for _, f := range l.files {
		for _, observed := range [][2]string{{"cwd", f.cwd()}, {"display_name", f.session.Title}} {
			if observed[1] != "" {
				rows = append(rows, sessionLabel(f, observed[0], observed[1], "observed", f.SourceID))
			}
		}
		if words := keywords(f.session.Title); words != "" {
			rows = append(rows, sessionLabel(f, "keywords", words, "derived", ""))
		}
	}
	return append(rows, l.curatedLabels()...)
}

// keywords gives a title's distinct words of three characters or more.
func keywords(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return utf8.RuneCountInString(word) < 3 })
	return strings.Join(distinct(words), ", ")
}
