package forget

import "astore/transform/ownership"

// findRecoverable returns, at the owners, whether an event would come back if an exclusion that removed
// it were taken back. A file that the store lists as present may be gone: nothing marks the files of a
// folder that no run can see any more.
//
// An event that this store read itself must be in a file that it can read again. Another host's copy
// is not enough, since this host's export would lose the event for good.
func (s *sweep) findRecoverable(events *ownership.Table) []bool {
	wasRead := make([]bool, len(s.facts.Events))
	isInFile := make([]bool, len(s.facts.Events))
	isInExport := make([]bool, len(s.facts.Events))
	for _, n := range s.graph.Nodes {
		for _, observation := range n.Observations {
			isImported := s.isImported(observation.FileRecord)
			isInReach := (isImported || observation.Present) && s.rules.CanReadAgain(observation.FileRecord)
			for _, row := range events.RowsOf(observation) {
				owner := events.Owner(row)
				if isImported {
					isInExport[owner] = isInExport[owner] || isInReach
					continue
				}
				wasRead[owner] = true
				isInFile[owner] = isInFile[owner] || isInReach && observation.StillHolds(&s.facts.Events[row].Position)
			}
		}
	}
	isRecoverable := make([]bool, len(s.facts.Events))
	for owner := range isRecoverable {
		isRecoverable[owner] = isInFile[owner] || isInExport[owner] && !wasRead[owner]
	}
	return isRecoverable
}
