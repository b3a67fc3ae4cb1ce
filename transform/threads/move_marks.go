package threads

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/redundancy"
	"astore/transform/sessions"
)

// moveMarker marks the files that a move left behind.
type moveMarker struct {
	graph    *sessions.Graph
	facts    *ledger.Facts
	history  transcripts
	threadOf []string
	curated  []fileMark
}

// leavesSource reports whether a link is a move from a file that was read.
func leavesSource(link sessions.Link) bool {
	return link.Relocation != nil && link.Relocation.Mode == "move" && link.From.WasRead()
}

// ObservationsToCompare returns those whose events Derive needs: all in the files of threads with a move.
func ObservationsToCompare(graph *sessions.Graph) (keys []record.Key) {
	isSource := map[*sessions.Node]bool{}
	for _, link := range graph.Links {
		if leavesSource(link) {
			isSource[link.From] = true
		}
	}
	if len(isSource) == 0 {
		return nil
	}
	isCompared := map[record.Key]bool{}
	for _, g := range groupSessions(graph) {
		if !slices.ContainsFunc(g.members, func(n *sessions.Node) bool { return isSource[n] }) {
			continue
		}
		for _, n := range g.members {
			for _, observation := range n.Observations {
				isCompared[observation.File] = observation.FileRecord.Present
			}
		}
	}
	for i := range graph.Observations {
		if seen := &graph.Observations[i]; isCompared[seen.File] {
			keys = append(keys, seen.Key)
		}
	}
	return keys
}

// marks marks the source of each move as superseded, or as used since. It is a deletion candidate
// too only if it passes the same test as the files of a backup.
func (m moveMarker) marks() (marks []fileMark) {
	moves := sliceutil.Filter(m.graph.Links, leavesSource)
	verdicts := m.checkSources(moves)
	isPreserved := preservedSessions(m.curated)
	for i := range moves {
		move := &moves[i]
		source := move.From.ObservationAt(move.Relocation.Source)
		verdict := cmp.Or(verdicts[source.File], &redundancy.FileVerdict{})
		isRedundant := verdict.Verdict == redundancy.Redundant
		if !isRedundant && m.wasUsedAfter(move) {
			reason := fmt.Sprintf("used after it was moved; rows found nowhere else: %d", verdict.Unique)
			marks = append(marks, moveMark(move, source, ledger.GrewAfterMove, reason))
			continue
		}
		marks = append(marks, moveMark(move, source, ledger.Superseded, "relocated by "+move.Relocation.Tool))
		if isRedundant && !isPreserved[move.From] {
			reason := "old copy after relocation; all its events also exist in " + strings.Join(verdict.Copies, " and ")
			marks = append(marks, moveMark(move, source, ledger.DeletionCandidate, reason))
		}
	}
	return marks
}

func (m moveMarker) wasUsedAfter(move *sessions.Link) bool {
	return m.history.memos[move.From.No].LastMessageTime > move.Time && !m.history.supersedes(move, ledger.Continuation)
}

func moveMark(move *sessions.Link, source *sessions.Observation, markType, reason string) fileMark {
	var replacement string
	if destination := move.To.ObservationAt(move.Relocation.Destination); destination != nil {
		replacement = destination.ID
	}
	return fileMark{file: source, Mark: ledger.Mark{
		ID:          record.PublicID("mark", source.ID, markType, replacement, move.Time.String()),
		Type:        markType,
		Reason:      reason,
		Replacement: replacement,
		Source:      move.Provenance,
		Time:        move.Time,
		Confidence:  move.Confidence,
		NeedsReview: true,
		Note:        move.Move,
	}}
}

// checkSources checks the sources of all moves on a machine together, so that no two vouch for each other.
func (m moveMarker) checkSources(moves []sessions.Link) map[record.Key]*redundancy.FileVerdict {
	sourcesByHost := map[string][]*sessions.Observation{}
	for _, move := range moves {
		for _, file := range move.From.Observations {
			sourcesByHost[file.Host] = append(sourcesByHost[file.Host], file)
		}
	}
	verdicts := map[record.Key]*redundancy.FileVerdict{}
	for host, sources := range sourcesByHost {
		isSource := map[record.Key]bool{}
		threads := map[string]bool{}
		for _, file := range sources {
			isSource[file.File] = true
			threads[m.threadOf[file.Node.No]] = true
		}
		isCopy := m.liveFiles(host, threads)
		maps.Copy(verdicts, redundancy.CheckCopies(m.facts,
			func(file *record.File) bool { return isSource[file.Key] },
			func(file *record.File) bool { return isCopy[file.Key] }))
	}
	return verdicts
}

// liveFiles returns the files of some threads that count as copies on a machine. A backup does not
// count, since it may be deleted because the source exists. Nor does a file that a person means to delete.
func (m moveMarker) liveFiles(host string, threads map[string]bool) map[record.Key]bool {
	files := map[record.Key]bool{}
	for _, n := range m.graph.Nodes {
		for _, file := range n.Observations {
			if threads[m.threadOf[n.No]] && file.Host == host && isLiveFile(file) {
				files[file.File] = true
			}
		}
	}
	for _, mark := range m.curated {
		if mark.Type == ledger.DeletionCandidate {
			delete(files, mark.file.File)
		}
	}
	return files
}
