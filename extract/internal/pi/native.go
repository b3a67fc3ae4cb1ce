package pi

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// namePattern is STAMP_ID, with the suffix of a moved copy if there is one.
var namePattern = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\dT[\d-]+Z_)?(.*?)(_relocated_[\w-]+)?$`)

// native is Pi's own dialect.
type native struct{ sink *source.Sink }

func (n native) Describe(entry *Entry) bool {
	if n.sink.Session.Identity == "" {
		if entry.isArtifact {
			n.sink.NoSession()
			return false
		}
		n.identify(entry)
	}
	if string(entry.Kind) == "session_info" {
		n.setName(entry.name)
	}
	return true
}

// identify names the session. A moved copy keeps the header's id, and is told apart by its name
// and its folder. Where the header is lost, the name has to do.
func (n native) identify(entry *Entry) {
	session := &n.sink.Session
	stem := strings.TrimSuffix(filepath.Base(source.Unpacked(n.sink.Path)), ".jsonl")
	name := namePattern.FindStringSubmatch(strings.ReplaceAll(record.Clean(stem, record.MaxName), "\n", " "))
	moveSuffix := name[2]
	session.Identity = name[0]
	session.ProviderID = name[1]
	session.IsCopy = moveSuffix != ""
	if string(entry.Kind) == "session" {
		session.ProviderID = cmp.Or(record.Clean(string(entry.ID), record.MaxName), session.ProviderID)
		session.Born = entry.Time
		session.Identity = record.PublicID(session.ProviderID+moveSuffix, entry.Time.String(), string(entry.Cwd))
	}
	if len(entry.ParentSession) > 0 {
		parent := record.FileRef(record.Clean(string(entry.ParentSession), record.MaxPath))
		session.Lineage = record.Lineage{Relation: record.Fork, ParentRef: parent, Evidence: "parentSession"}
	}
	if child, isChild := parseChildPath(n.sink.Path); isChild {
		session.Relation = record.Subagent
		session.ParentRef = cmp.Or(session.ParentRef, record.FileRef(record.Clean(child.parentFile(), record.MaxPath)))
		session.Evidence = cmp.Or(session.Evidence, "folder")
		if session.Born == 0 {
			session.Identity = record.Clean(child.belowBucket, record.MaxName) // Most children have the same name.
		}
	}
}

// setName takes a name as the user's, unless pi-subagents made it.
func (n native) setName(name []byte) {
	match := childNamePattern.FindSubmatch(name)
	n.sink.SetTitle(name, match == nil)
	if match != nil && n.sink.Session.Relation == record.Subagent {
		n.sink.SetAgentType(match[1])
	}
}

func (native) Adjust(*Entry, *Event) {}

func (n native) RecordCall(key record.Key, tool []byte) { n.sink.ToolCall(key, tool) }
