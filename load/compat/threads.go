package compat

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform"
)

type threadFacts struct {
	SessionCount       int      `json:"sessionCount"`
	ProviderSessionIDs []string `json:"providerSessionIds"`
	Name               string   `json:"name,omitempty"`
}

// findMembers lists each thread's files: sessions after their ancestors, copies after their session.
func (l *layout) findMembers() map[string][]*file {
	copies := map[string][]*file{}
	for _, f := range l.files {
		if !f.isBest() {
			copies[f.SessionID] = append(copies[f.SessionID], f)
		}
	}
	members := make(map[string][]*file, len(l.Ledger.Threads))
	for i := range l.Ledger.Sessions {
		s := &l.Ledger.Sessions[i]
		members[s.Thread] = append(append(members[s.Thread], l.best[s.ID]), copies[s.ID]...)
	}
	return members
}

func (l *layout) threads() []thread {
	return mapped(l.Ledger.Threads, func(t *transform.Thread) thread {
		members := l.members()[t.ID]
		ids := distinct(mapped(members, func(f **file) string { return (*f).ProviderID }))
		ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
		return thread{t.ID, t.Label, transform.High, "derived-lineage", &threadFacts{len(members), ids, t.Name}}
	})
}

type memberFacts struct {
	Cwd string `json:"cwd,omitempty"`
}

func (l *layout) threadMembers() []threadMember {
	rows := make([]threadMember, 0, len(l.files))
	for _, t := range l.Ledger.Threads {
		role := "root"
		for i, f := range l.members()[t.ID] {
			rows = append(rows, threadMember{
				record.PublicID("thread_member", t.ID, f.alias), t.ID, f.alias, f.observationID, role, int32(i), &memberFacts{f.cwd()},
			})
			role = "member"
		}
	}
	return rows
}

type threadEdgeFacts struct {
	Classifications []string `json:"classifications"`
	EdgeType        string   `json:"edgeType"`
	Reasons         []string `json:"reasons"`
}

func (l *layout) threadEdges() []threadEdge {
	classes := map[string][]string{}
	for _, c := range l.Ledger.Classifications() {
		classes[c.EdgeID] = append(classes[c.EdgeID], c.LineageKind)
	}
	rows := make([]threadEdge, len(l.Ledger.ThreadEdges))
	for i, t := range l.Ledger.ThreadEdges {
		e := &l.Ledger.Edges[i]
		rows[i] = threadEdge{
			record.PublicID("thread_edge", t.Thread, e.ID), t.Thread, l.best[e.Source].alias, l.best[e.Target].alias, string(t.Relation),
			e.ID, e.Confidence, e.Provenance, &threadEdgeFacts{classes[e.ID], string(e.Type), []string{t.Reason}},
		}
	}
	return rows
}

type resumeFacts struct {
	LeafCount          int `json:"leafCount"`
	PreservedLeafCount int `json:"preservedLeafCount"`
}

func (l *layout) resumeTargets() []resumeTarget {
	isPreserved := map[string]bool{}
	for _, m := range l.Ledger.Marks {
		isPreserved[m.SessionID] = isPreserved[m.SessionID] || m.Type == transform.Preserve
	}
	return mapped(l.Ledger.Threads, func(t *transform.Thread) resumeTarget {
		recommended, facts := cmp.Or(l.best[t.Recommended], &noFile), &resumeFacts{LeafCount: len(t.Active) + len(t.Recoverable)}
		for _, id := range t.Active {
			if isPreserved[id] {
				facts.PreservedLeafCount++
			}
		}
		return resumeTarget{
			record.PublicID("resume", t.ID), t.ID, string(t.Status), recommended.alias, recommended.observationID,
			l.aliasesOf(t.Active), l.aliasesOf(t.Recoverable), t.Reasons(), facts,
		}
	})
}

// noFile has empty ids.
var noFile file
