package openclaw

import (
	"cmp"
	"path/filepath"
	"strings"

	"astore/extract/internal/pi"
	"astore/extract/internal/source"
	"astore/extract/record"
)

type dialect struct{ sink *source.Sink }

// Describe names a file's session by its header. A database has named its session already.
func (d *dialect) Describe(entry *pi.Entry) bool {
	session := &d.sink.Session
	isHeader := string(entry.Kind) == "session"
	if session.Identity == "" {
		id, _, _ := strings.Cut(filepath.Base(d.sink.Path), ".")
		if isHeader {
			id = cmp.Or(string(entry.ID), id)
		}
		session.ProviderID = record.Clean(id, record.MaxName)
		session.Identity = session.ProviderID
	}
	if isHeader && len(entry.ParentSession) > 0 && session.Relation == "" {
		session.Lineage = record.Lineage{Relation: record.Fork, Parent: parentID(string(entry.ParentSession)), Evidence: "parentSession"}
	}
	return true
}

// parentID returns the session id in sqlite:AGENT:ID:PATH, or in the path of a transcript.
func parentID(reference string) string {
	if rest, inDatabase := strings.CutPrefix(reference, "sqlite:"); inDatabase {
		_, rest, _ = strings.Cut(rest, ":")
		id, _, _ := strings.Cut(rest, ":")
		return record.Clean(id, record.MaxName)
	}
	id, _, _ := strings.Cut(reference[strings.LastIndexAny(reference, `/\`)+1:], ".")
	return record.Clean(id, record.MaxName)
}

// Adjust leaves out any usage in a tool's result, since a sub-agent is a session of its own.
func (d *dialect) Adjust(entry *pi.Entry, event *pi.Event) {
	event.Subtype = entry.CustomType
	if string(event.Role) == "toolResult" {
		event.UsageKey = 0
	}
}

func (d *dialect) RecordCall(key record.Key, tool []byte) { d.sink.PrefixedCall(key, tool) }
