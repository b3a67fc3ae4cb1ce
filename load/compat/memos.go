package compat

import (
	"sync"

	"astore/extract/record"
	"astore/transform"
)

// memos are what several tables need. Each is worked out when it is first asked for.
type memos struct {
	// sessionTime has each session's own active time, by its id.
	sessionTime func() map[string]*transform.TimeSum
	projectTime func() []transform.TimeSum
	visits      func() map[string]*visit
	compactions func() map[string]*compactionFacts
	moves       func() []record.Relocation
	// identityIDs has the id of the curated identity behind a project's key.
	identityIDs func() map[string]string
}

func newMemos(l *layout) memos {
	return memos{
		sessionTime: sync.OnceValue(func() map[string]*transform.TimeSum {
			groups := l.Ledger.SumTime(l.Query(transform.BySession)).Groups
			byID := make(map[string]*transform.TimeSum, len(groups))
			for i := range groups {
				byID[groups[i].Key[0]] = &groups[i]
			}
			return byID
		}),
		projectTime: sync.OnceValue(func() []transform.TimeSum { return l.Ledger.SumTime(l.Query(transform.ByProject)).Groups }),
		visits:      sync.OnceValue(l.findVisits),
		compactions: sync.OnceValue(l.sumCompactions),
		moves:       sync.OnceValue(l.Ledger.Moves),
		identityIDs: sync.OnceValue(l.findIdentityIDs),
	}
}
