package omp

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"astore/extract/internal/pi"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// stampedName is STAMP_ID: the name of a session's file, and of the folder of its sub-agents.
var stampedName = regexp.MustCompile(`^\d{4}-\d\d-\d\dT[\d-]+Z_([\w-]+)`)

// idIn returns the session id in the last part of a path, or "".
func idIn(file string) string {
	if match := stampedName.FindStringSubmatch(path.Base(file)); match != nil {
		return match[1]
	}
	return ""
}

type dialect struct {
	sink *source.Sink
	// hasSlot is set by the first line, which has the current title. Other titles may be stale.
	// A rename rewrites that line, so a reading that goes on from a cursor need not know.
	hasSlot bool
}

func (d *dialect) Describe(entry *pi.Entry) bool {
	session := &d.sink.Session
	byUser := string(entry.TitleSource) == "user"
	if string(entry.Kind) == "title" {
		d.sink.SetTitle(entry.Title, byUser)
		d.hasSlot = true
		return false
	}
	if session.Identity == "" {
		d.identify(entry)
	}
	switch string(entry.Kind) {
	case "session", "title_change":
		if !d.hasSlot {
			d.sink.SetTitle(entry.Title, byUser)
		}
	case "session_init":
		// A fork of a sub-agent has this row too, from before its own birth.
		if entry.Time >= session.Born {
			session.Relation = record.Subagent
			session.Evidence = cmp.Or(session.Evidence, "session_init")
		}
		if session.Relation == record.Subagent {
			d.sink.SetAgentType(entry.Agent)
		}
	case "model_change":
		if provider, model, hasProvider := bytes.Cut(entry.Model, []byte("/")); hasProvider {
			entry.Provider = provider
			entry.Model = model
		}
	}
	return true
}

// identify names the session by its id alone, which a move and the copies of a sub-agent keep.
func (d *dialect) identify(entry *pi.Entry) {
	session := &d.sink.Session
	file := record.Clean(filepath.ToSlash(d.sink.Path), record.MaxPath)
	session.ProviderID = cmp.Or(idIn(file), record.FileRef(file))
	var parent string
	if string(entry.Kind) == "session" {
		session.ProviderID = cmp.Or(record.Clean(string(entry.ID), record.MaxName), session.ProviderID)
		session.Born = entry.Time
		parent = record.Clean(string(entry.ParentSession), record.MaxPath)
	}
	session.Identity = session.ProviderID
	if parent != "" {
		session.Lineage = lineageOf(record.Fork, parent, "parentSession")
	}
	if isSubagentFile(file) {
		session.Relation = record.Subagent
		if parent == "" {
			session.Lineage = lineageOf(record.Subagent, path.Dir(file)+".jsonl", "folder")
		}
	}
}

// lineageOf reads a parent that is given as a session id or as a path.
func lineageOf(relation record.Relation, parent, evidence string) record.Lineage {
	if !strings.ContainsAny(parent, `/\`) && !source.IsJSONL(parent) {
		return record.Lineage{Relation: relation, Parent: parent, Evidence: evidence}
	}
	ref := record.FileRef(parent)
	return record.Lineage{Relation: relation, Parent: idIn(ref), ParentRef: ref, Evidence: evidence}
}

// isSubagentFile reports whether a file lies, at any depth, in the folder of a session.
func isSubagentFile(file string) bool {
	if idIn(file) != "" {
		return false
	}
	for part := range strings.SplitSeq(path.Dir(file), "/") {
		if idIn(part) != "" {
			return true
		}
	}
	return false
}

// Adjust leaves out the usage in a task's result, which repeats the sub-agent's own file.
func (d *dialect) Adjust(entry *pi.Entry, event *pi.Event) {
	event.Subtype = entry.CustomType
	event.IsKnown = event.IsKnown || isOwnType(entry.Kind)
	if string(entry.CustomType) == "session_exit" {
		event.Flags |= record.Passive
	}
	if string(event.Role) != "assistant" && string(entry.Kind) != "model_usage" {
		event.UsageKey = 0
	}
	adjustImported(entry, event)
}

func isOwnType(kind []byte) bool {
	switch string(kind) {
	case "model_usage", "title_change", "session_init", "service_tier_change", "mode_change", "ttsr_injection",
		"reset_boundary", "credential_pin":
		return true
	}
	return false
}

// RecordCall reads a name of the form mcp__SERVER_TOOL.
func (d *dialect) RecordCall(key record.Key, tool []byte) {
	rest, isMCP := bytes.CutPrefix(tool, []byte("mcp__"))
	if !isMCP || bytes.Contains(rest, []byte("__")) {
		d.sink.ToolCall(key, tool)
		return
	}
	server, _, _ := bytes.Cut(rest, []byte("_"))
	d.sink.MCPCall(key, server, tool)
}
