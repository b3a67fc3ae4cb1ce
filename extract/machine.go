package extract

import "astore/extract/record"

// Inspect looks at this machine: the repositories of the folders that sessions ran in. What it can
// no longer see stays as it was. For another machine's home it looks at nothing. notes is nil
// when no file has changed since before was taken.
func (s Scope) Inspect(contexts []record.Context, notes *record.SidecarRecords, before record.Machine, lastSeen record.Time) record.Machine {
	if s.Host != "" {
		return before
	}
	after := before
	after.Checkouts = checkouts(s.Home, contexts, before.Checkouts, lastSeen)
	after.AgentMachine = inspectAgents(notes, before.AgentMachine)
	return after
}
