package compat

import (
	"sync"
	"weak"

	"astore/extract/record"
	"astore/load/output"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// index is a ledger, arranged by file. It is not changed once it is made.
type index struct {
	*output.Inputs
	now record.Time
	// files are sorted by alias.
	files []*file
	// primary has each session's primary file, by the ledger's id of the session.
	primary map[string]*file
	// byObservation has the files that were read, by the key of their observation.
	byObservation map[record.Key]*file
	projects      map[string]*ledger.Project
	// moves are the manifests' records in time order, without repeats.
	moves []record.Relocation
	// projectTimes are the rows of `astore time --by project`. They are the only part of the index
	// that takes a pass over the ledger's intervals.
	projectTimes []totals.TimeSum
}

// lastIndex lets outputs that are written at the same time share one index. The pointer is weak, so
// the index is freed with the last of them.
var lastIndex struct {
	sync.Mutex
	weak.Pointer[index]
}

func indexOf(inputs *output.Inputs) *index {
	lastIndex.Lock()
	defer lastIndex.Unlock()
	x := lastIndex.Value()
	if x == nil || x.Inputs != inputs {
		x = newIndex(inputs)
		lastIndex.Pointer = weak.Make(x)
	}
	return x
}

func newIndex(inputs *output.Inputs) *index {
	l := inputs.Ledger
	x := &index{
		Inputs:        inputs,
		now:           record.TimeOf(inputs.Now),
		files:         listFiles(l),
		primary:       make(map[string]*file, len(l.Sessions)),
		byObservation: make(map[record.Key]*file, len(l.Observations)),
		projects:      l.ProjectsByKey(),
		moves:         l.Moves(),
		projectTimes:  totals.Time(l, inputs.Query(totals.ByProject)).Groups,
	}
	for _, f := range x.files {
		if f.wasRead {
			x.byObservation[f.Key] = f
		}
		if f.isPrimary() {
			x.primary[f.SessionID] = f
		}
	}
	x.attachCopies()
	x.attachVisits()
	x.attachCompactions()
	x.attachActiveTime()
	return x
}

func (x *index) attachCopies() {
	for _, f := range x.files {
		if !f.isPrimary() {
			primary := x.primary[f.SessionID]
			primary.copies = append(primary.copies, f)
		}
	}
}

func (x *index) primaryOf(session ledger.SessionNo) *file {
	return x.primary[x.Ledger.Sessions[session].ID]
}

// findFile returns the file of a session that has an observation id, or else its primary file.
// Machines with the same paths share observation ids, so several files may match.
func (x *index) findFile(sessionID, observationID string) *file {
	primary := x.primary[sessionID]
	if primary.ID == observationID {
		return primary
	}
	for _, f := range primary.copies {
		if f.ID == observationID {
			return f
		}
	}
	return primary
}

// aliasesOf turns the ledger's session ids into those of the exports.
func (x *index) aliasesOf(sessionIDs []string) []string {
	aliases := make([]string, len(sessionIDs))
	for i, id := range sessionIDs {
		aliases[i] = x.primary[id].alias
	}
	return aliases
}

// identityOf returns the id of the repo identity behind a project, or "".
func (x *index) identityOf(projectKey string) string {
	project := x.projects[projectKey]
	if project == nil {
		return ""
	}
	return project.IdentityID
}

func (x *index) overlaysByKey() map[record.Key]*record.Overlay {
	return byKey(x.Ledger.Overlays, func(o *record.Overlay) record.SourceLine { return o.SourceLine })
}

func (x *index) markRecordsByKey() map[record.Key]*record.MarkRecord {
	return byKey(x.Ledger.MarkRecords, func(m *record.MarkRecord) record.SourceLine { return m.SourceLine })
}
