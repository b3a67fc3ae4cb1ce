package compat

import (
	"sync"
	"weak"

	"astore/extract/record"
	"astore/load"
	"astore/transform"
)

// inUse lets the outputs of one edition, which are made side by side, share their layout. It keeps
// nothing alive.
var inUse struct {
	sync.Mutex
	weak.Pointer[layout]
}

func layoutOf(edition *load.Edition) *layout {
	inUse.Lock()
	defer inUse.Unlock()
	l := inUse.Value()
	if l == nil || l.Edition != edition {
		l = newLayout(edition)
		inUse.Pointer = weak.Make(l)
	}
	return l
}

// memos are what several tables need. Each is worked out when it is first asked for.
type memos struct {
	// sessionTime has each session's own active time, by its id.
	sessionTime   func() map[string]*transform.TimeSum
	projectTime   func() []transform.TimeSum
	timeArtifacts func() []artifact
	visits        func() map[string]*visit
	compactions   func() map[string]*compactionFacts
	moves         func() []record.Relocation
	projects      func() map[string]*transform.Project
	members       func() map[string][]*file
	// byObservation has the files that are not their session's best, by its id and their observation's.
	byObservation func() map[[2]string]*file
}

func newMemos(l *layout) memos {
	return memos{
		sessionTime: sync.OnceValue(func() map[string]*transform.TimeSum {
			groups := transform.SumTime(l.Ledger, l.Query(transform.BySession)).Groups
			byID := make(map[string]*transform.TimeSum, len(groups))
			for i := range groups {
				byID[groups[i].Key[0]] = &groups[i]
			}
			return byID
		}),
		projectTime:   sync.OnceValue(func() []transform.TimeSum { return transform.SumTime(l.Ledger, l.Query(transform.ByProject)).Groups }),
		timeArtifacts: sync.OnceValue(l.makeTimeArtifacts),
		visits:        sync.OnceValue(l.findVisits),
		compactions:   sync.OnceValue(l.sumCompactions),
		moves:         sync.OnceValue(l.Ledger.Moves),
		projects:      sync.OnceValue(l.Ledger.ProjectsByKey),
		members:       sync.OnceValue(l.findMembers),
		byObservation: sync.OnceValue(func() map[[2]string]*file {
			copies := map[[2]string]*file{}
			for _, f := range l.files {
				if key := [2]string{f.SessionID, f.ID}; !f.isBest() && (copies[key] == nil || f.alias < copies[key].alias) {
					copies[key] = f
				}
			}
			return copies
		}),
	}
}
