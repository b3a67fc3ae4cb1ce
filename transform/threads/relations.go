package threads

import (
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// relateLinks returns what each link means for its thread, at the link's index.
func relateLinks(links []sessions.Link, overlays []record.Overlay, threadOf []string) ([]ledger.ThreadEdge, []record.Problem) {
	classes, problems := curatedClasses(links, overlays)
	isSplit := splitSessions(links)
	edges := make([]ledger.ThreadEdge, len(links))
	for i := range links {
		link := &links[i]
		class := classes[link.ManifestIndex]
		if link.Overlay != 0 {
			class = string(link.Type)
		}
		relation, reason := relationOf(link, strings.ToLower(class), isSplit[link.From])
		edges[i] = ledger.ThreadEdge{
			EdgeID:        link.ID,
			Thread:        threadOf[link.From.No],
			Relation:      relation,
			Reason:        reason,
			Overlay:       link.Overlay,
			ManifestIndex: link.ManifestIndex,
		}
	}
	return edges, problems
}

// curatedClasses returns the words with which people classified the manifests' links, by ManifestIndex.
func curatedClasses(links []sessions.Link, overlays []record.Overlay) (map[int32]string, []record.Problem) {
	exists := map[int32]bool{}
	for i := range links {
		exists[links[i].ManifestIndex] = true
	}
	classes := map[int32]string{}
	var problems []record.Problem
	for _, overlay := range ledger.OverlaysOfKind(overlays, record.ClassificationOverlay) {
		classes[overlay.ManifestIndex] += " " + overlay.LineageKind
		if !exists[overlay.ManifestIndex] {
			problems = append(problems, ledger.BadRecord(overlay.SourceLine,
				"no manifest record has this manifestIndex; the merged records count from 1 in time order"))
		}
	}
	return classes, problems
}

// splitSessions returns the sessions that were moved or resumed into several others.
func splitSessions(links []sessions.Link) map[*sessions.Node]bool {
	successors := map[*sessions.Node]*sessions.Node{}
	isSplit := map[*sessions.Node]bool{}
	for i := range links {
		link := &links[i]
		if link.Type == record.Subagent || link.Type == record.Fork || link.Type == record.Branched {
			continue
		}
		if other := successors[link.From]; other != nil && other != link.To {
			isSplit[link.From] = true
		}
		successors[link.From] = link.To
	}
	return isSplit
}

// relationOf returns the first relation that applies, and the name of its rule. class is free text.
func relationOf(link *sessions.Link, class string, isSplit bool) (relation ledger.ThreadRelation, reason string) {
	switch {
	case link.Type == record.Subagent:
		return ledger.Delegation, "spawned-subagent"
	case strings.Contains(class, "context"):
		return ledger.ContextJump, "classified-context-jump"
	case link.Type == record.Branched || link.Type == record.Fork:
		return ledger.ThreadFork, "explicit-branch"
	case strings.Contains(class, "fork") || strings.Contains(class, "branch"):
		return ledger.ThreadFork, "classified-fork"
	case isSplit:
		return ledger.ThreadFork, "multiple-outgoing-edges"
	case link.Move != 0 && link.Confidence == ledger.Authoritative:
		return ledger.Continuation, "authoritative-manifest-move"
	case strings.Contains(class, "continuation"):
		return ledger.Continuation, "classified-continuation"
	case link.Move == 0 && link.Overlay == 0:
		return ledger.Continuation, "copied-history"
	}
	return ledger.UnknownRelation, "insufficient-deterministic-evidence"
}
