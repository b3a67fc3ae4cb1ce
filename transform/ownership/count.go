package ownership

import (
	"cmp"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// Counted is the ledger's rows of a set of sessions.
type Counted struct {
	// Sessions are in the order that Assign was given them. Their Thread and Agent are still empty.
	Sessions []ledger.Session
	// Memos are in the same order. Their Serial and InputHash are still empty.
	Memos []ledger.SessionMemo
	ledger.OwnedRows
	HeldEndings  []ledger.HeldEnding
	Compactions  []ledger.Compaction
	ClientTotals []ledger.ClientTotal
}

// counter is the working state of Count.
type counter struct {
	owners     *Owners
	facts      *ledger.Facts
	attributor *Attributor
	out        Counted
	// compactionAt has the index in out.Compactions of each owning event that is a compaction.
	compactionAt map[int32]int
}

// Count adds up what each session owns. Neighbouring gaps of at most grain become one interval.
func Count(owners *Owners, attributor *Attributor, grain time.Duration) Counted {
	c := &counter{owners: owners, facts: owners.facts, attributor: attributor, compactionAt: map[int32]int{}}
	c.out.Sessions = make([]ledger.Session, len(owners.nodes))
	for i, n := range owners.nodes {
		c.out.Sessions[i] = c.sessionRow(n)
	}
	c.countEvents(grain)
	c.countUsage()
	c.countToolCalls()
	c.countDetails()
	c.noteLineage()
	return c.out
}

// sessionRow returns a session without its counts.
func (c *counter) sessionRow(n *sessions.Node) ledger.Session {
	no := c.attributor.Number(n.Host, record.Context{Cwd: n.Cwd, Model: n.Model}, cmp.Or(n.End, n.Born))
	dimensions := c.attributor.Dimensions()[no]
	session := ledger.Session{
		ID:                n.ID,
		Provider:          n.Provider,
		ProviderSessionID: n.ProviderSessionID,
		Title:             n.Title,
		IsSubagent:        n.IsSubagent(),
		Top:               n.Top.ID,
		Dimensions:        no,
		Folder:            dimensions.Folder,
		Project:           dimensions.Project,
		Host:              n.Host,
		Path:              n.Path,
		Present:           n.IsPresent(),
	}
	if n.IsSubagent() && len(n.Parents) > 0 {
		session.ParentID = n.Parents[0].ID
	}
	if n.WasRead() {
		session.AgentID = n.Best.AgentID
		session.Observation = n.Best.Key
	}
	return session
}
