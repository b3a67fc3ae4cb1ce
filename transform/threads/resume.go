package threads

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// leaves knows at which sessions the work stopped.
type leaves struct {
	// wasLeft has the sessions that another supersedes, or that a person marked as superseded.
	wasLeft map[*sessions.Node]bool
	// hasResumableSuccessor has those that a resumable session supersedes, through any chain.
	hasResumableSuccessor map[*sessions.Node]bool
	// isPreserved has those that a person wants to keep as a leaf, whatever came after.
	isPreserved map[*sessions.Node]bool
}

func findLeaves(graph *sessions.Graph, edges []ledger.ThreadEdge, history transcripts, curated []fileMark) leaves {
	l := leaves{
		wasLeft:               map[*sessions.Node]bool{},
		hasResumableSuccessor: map[*sessions.Node]bool{},
		isPreserved:           preservedSessions(curated),
	}
	predecessors := map[*sessions.Node][]*sessions.Node{}
	for i := range graph.Links {
		if link := &graph.Links[i]; history.supersedes(link, edges[i].Relation) {
			predecessors[link.To] = append(predecessors[link.To], link.From)
			l.wasLeft[link.From] = true
		}
	}
	var markPredecessors func(*sessions.Node)
	markPredecessors = func(n *sessions.Node) {
		for _, predecessor := range predecessors[n] {
			if !l.hasResumableSuccessor[predecessor] {
				l.hasResumableSuccessor[predecessor] = true
				markPredecessors(predecessor)
			}
		}
	}
	for n := range predecessors {
		if isResumable(n) {
			markPredecessors(n)
		}
	}
	for _, mark := range curated {
		if n := mark.file.Node; isDismissal(mark.Type) && mark.file == n.Best {
			l.wasLeft[n] = true
		}
	}
	return l
}

// hasTranscript reports whether a file exists that a person could go on from, wherever it lies.
func hasTranscript(n *sessions.Node) bool {
	return n.IsPresent() && !n.IsSubagent() && !n.Best.Auxiliary
}

// isResumable reports whether the session's client would find it on this machine.
func isResumable(n *sessions.Node) bool {
	return hasTranscript(n) && n.Best.IsLocal() && isLiveFile(n.Best)
}

// isLiveFile reports whether a file is a transcript that lies where its client works.
func isLiveFile(file *sessions.Observation) bool {
	return file.RootKind == record.Live && !file.Auxiliary && !record.IsInTrash(file.Path)
}

// chooseTarget sets a thread's active and recoverable sessions, its status and the session to resume.
func (l leaves) chooseTarget(thread *ledger.Thread, members []*sessions.Node) {
	candidates := sliceutil.Filter(members, hasTranscript)
	slices.SortFunc(candidates, func(a, b *sessions.Node) int {
		return cmp.Or(cmp.Compare(b.End, a.End), cmp.Compare(b.No, a.No))
	})
	var superseded []string
	for _, n := range candidates {
		switch {
		case isResumable(n) && (l.isPreserved[n] || !l.wasLeft[n]):
			thread.Active = append(thread.Active, n.ID)
		case l.hasResumableSuccessor[n]:
			superseded = append(superseded, n.ID)
		default:
			thread.Recoverable = append(thread.Recoverable, n.ID)
		}
	}
	// Curated edges can form a loop, in which every session is superseded.
	if len(thread.Active)+len(thread.Recoverable) == 0 {
		thread.Recoverable = superseded
	}

	switch {
	case len(thread.Active) == 1:
		thread.Status = ledger.Deterministic
		thread.Recommended = thread.Active[0]
	case len(thread.Active) > 1:
		thread.Status = ledger.BranchChoices
		thread.Recommended = thread.Active[0]
	case len(thread.Recoverable) > 0:
		thread.Status = ledger.RecoverableOnly
		thread.Recommended = thread.Recoverable[0]
	default:
		thread.Status = ledger.NoTarget
	}
}
