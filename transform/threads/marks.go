package threads

import (
	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// fileMark is a mark with the file that it is on.
type fileMark struct {
	ledger.Mark
	file *sessions.Observation
}

// markRows returns the ledger's rows of marks, each once.
func markRows(marks []fileMark) (rows []ledger.Mark) {
	for _, mark := range marks {
		mark.SessionID = mark.file.SessionID
		mark.ObservationID = mark.file.ID
		rows = append(rows, mark.Mark)
	}
	return sliceutil.DistinctBy(rows, func(mark *ledger.Mark) string { return mark.ID })
}

// isDismissal reports whether a type of mark says that a file is no longer needed.
func isDismissal(markType string) bool {
	return markType == ledger.Superseded || markType == ledger.DeletionCandidate
}

func preservedSessions(marks []fileMark) map[*sessions.Node]bool {
	isPreserved := map[*sessions.Node]bool{}
	for _, mark := range marks {
		if mark.Type == ledger.Preserve {
			isPreserved[mark.file.Node] = true
		}
	}
	return isPreserved
}

// curatedMarks returns the marks that people wrote into the sidecar, for the files that were read.
func curatedMarks(graph *sessions.Graph, records []record.MarkRecord) (marks []fileMark, problems []record.Problem) {
	if len(records) == 0 {
		return nil, nil
	}
	targets := newMarkTargets(graph)
	for _, line := range ledger.DistinctMarkRecords(records) {
		if line.Type == "intentional_branch" {
			line.Type = ledger.Preserve
		}
		file := targets.byObservationID[line.ObservationID]
		if file == nil && line.Target != "" {
			file = graph.FindFile(line.Target).ObservationAt(line.Target)
			// A file that was found under another path may not be the copy that was meant.
			if file != nil && file.Path != line.Target && line.Type == ledger.DeletionCandidate {
				line.NeedsReview = true
			}
		}
		if namesakes := targets.bySessionID[line.SessionID]; file == nil && len(namesakes) > 0 {
			if len(namesakes) > 1 && isDismissal(line.Type) {
				problems = append(problems, ledger.BadRecord(line.SourceLine,
					"several sessions have this sessionId; name the file by path or observationId"))
				continue
			}
			file = namesakes[len(namesakes)-1]
		}
		if file != nil {
			marks = append(marks, curatedMark(&line, file))
		}
	}
	return marks, problems
}

func curatedMark(line *record.MarkRecord, file *sessions.Observation) fileMark {
	return fileMark{file: file, Mark: ledger.Mark{
		ID:          record.PublicID("mark", "sidecar", file.ID, line.Type, line.Label, line.Time.String()),
		Type:        line.Type,
		Label:       line.Label,
		Reason:      line.Reason,
		Replacement: line.Replacement,
		Source:      line.Source,
		Time:        line.Time,
		Confidence:  line.Confidence,
		NeedsReview: line.NeedsReview,
		Note:        line.Key,
	}}
}

// markTargets finds files by the ids that a sidecar may use.
type markTargets struct {
	byObservationID map[string]*sessions.Observation
	// bySessionID has one file for each session that goes by an id, in order of precedence.
	bySessionID map[string][]*sessions.Observation
}

func newMarkTargets(graph *sessions.Graph) markTargets {
	t := markTargets{
		byObservationID: map[string]*sessions.Observation{},
		bySessionID:     map[string][]*sessions.Observation{},
	}
	for _, n := range graph.Nodes {
		if !n.WasRead() {
			continue
		}
		for _, file := range n.Observations {
			t.byObservationID[file.ID] = file
			t.bySessionID[file.Alias] = []*sessions.Observation{file}
		}
		t.bySessionID[n.ID] = []*sessions.Observation{n.Best}
		if id := n.ProviderSessionID; id != "" && !n.IsSubagent() {
			t.bySessionID[id] = append(t.bySessionID[id], n.Best)
		}
	}
	return t
}

// trashMarks marks the files that lie in the trash, and those that a manifest copied out of it.
func trashMarks(graph *sessions.Graph) (marks []fileMark) {
	add := func(file *sessions.Observation, reason string) {
		marks = append(marks, fileMark{file: file, Mark: ledger.Mark{
			ID:          record.PublicID("mark", file.ID, ledger.Restored),
			Type:        ledger.Restored,
			Reason:      reason,
			Source:      "path",
			Confidence:  ledger.Medium,
			NeedsReview: true,
		}})
	}
	for i := range graph.Observations {
		if seen := &graph.Observations[i]; record.IsInTrash(seen.Path) {
			add(graph.Observation(seen.Key), "the file lies in the trash")
		}
	}
	for _, link := range graph.Links {
		if move := link.Relocation; move != nil && record.IsInTrash(move.Source) && link.To.WasRead() {
			add(link.To.ObservationAt(move.Destination), "the file was copied out of the trash")
		}
	}
	return marks
}
