package transform

import (
	"cmp"
	"fmt"
	"slices"

	"astore/extract/record"
	"astore/transform/agentlog"
	"astore/transform/agents"
	"astore/transform/ledger"
)

// agentAudit is the working state of auditAgents. Its agents and known are in the same order.
type agentAudit struct {
	*ledger.Roster
	known []ledger.KnownAgent
}

// auditAgents lists what the files' readers found, and what only the whole roster shows.
func (d *derivation) auditAgents(states []agentlog.State) {
	a := agentAudit{&d.ledger.Roster, d.facts.KnownAgents}
	a.adoptFindings(states)
	a.findDuplicates(states)
	isAlive := agentlog.ProbeResults(d.facts.Processes)
	for i := range a.known {
		if a.known[i].IsPresent() {
			a.checkAgent(&a.Agents[i], &a.known[i], isAlive)
		}
	}
	a.AgentFindings = append(a.AgentFindings, agents.AuditHierarchy(a.PresentAgents())...)
	a.findSharedSessions()
	a.findReturns()
	for _, state := range states {
		if state.Unreadable && a.findHeld(state) && !slices.ContainsFunc(d.facts.Problems, func(p record.Problem) bool { return p.File == state.File }) {
			// A blank file is no problem to its reader, which cannot know that it had agents.
			d.ledger.Problems = append(d.ledger.Problems, record.Problem{
				Path: state.Path, Code: record.AgentUnreadableState, Message: "is blank, though it had agents before",
			})
		}
	}
	slices.SortStableFunc(a.AgentFindings, func(x, y record.AgentFinding) int {
		return cmp.Or(cmp.Compare(x.Tool, y.Tool), cmp.Compare(x.Code, y.Code), cmp.Compare(x.Message, y.Message), cmp.Compare(x.Path, y.Path))
	})
}

func (a *agentAudit) add(finding record.AgentFinding) {
	a.AgentFindings = append(a.AgentFindings, finding)
}

// adoptFindings takes the readers' findings, but for the lost managers that curation has settled.
func (a *agentAudit) adoptFindings(states []agentlog.State) {
	isSettled := map[string]bool{}
	for i := range a.known {
		isSettled[a.known[i].ID()] = a.known[i].Source.IsReassigned || !a.known[i].IsPresent()
	}
	for _, state := range states {
		for _, finding := range state.Findings {
			if finding.Code != record.AgentDanglingManager || !isSettled[finding.About.ID] {
				a.add(finding)
			}
		}
	}
}

// findDuplicates reports an id that two files of one machine have.
func (a *agentAudit) findDuplicates(states []agentlog.State) {
	first := map[[2]string]string{}
	for _, state := range states {
		for i := range state.Entries {
			id := state.Entries[i].Agent.ID
			if path, isTaken := first[[2]string{state.Host, id}]; isTaken {
				a.add(record.AgentFinding{
					Code: record.AgentDuplicateID, Tool: state.Tool, Path: state.Path, About: record.AgentSubject{ID: id},
					Message: fmt.Sprintf("two files have the id %s; %s counts", id, path),
				})
			} else {
				first[[2]string{state.Host, id}] = state.Path
			}
		}
	}
}

func (a *agentAudit) checkAgent(agent *ledger.Agent, known *ledger.KnownAgent, isAlive map[record.Key]bool) {
	about := record.AgentSubject{ID: agent.ID}
	if lost := known.Source.LostManager; lost != "" {
		a.add(agents.FindingOf(agent, record.AgentDanglingManager, record.AgentSubject{ID: agent.ID, Manager: lost},
			"%s reports to %s, but there is no such agent", agent.Label(), lost))
	}
	if agent.Provisional {
		a.add(agents.FindingOf(agent, record.AgentProvisionalSession, about,
			"%s has only a provisional session id, so a reload would start a new conversation", agent.Label()))
	}
	switch alive, isProbed := isAlive[agent.ProcessKey()]; {
	case alive || !isProbed || known.Source.Host != "":
	case agent.Kind == record.KindProcess:
		a.add(agents.FindingOf(agent, record.AgentStaleRow, about, "process %d of %s is dead, so its row will be pruned", agent.Details.PID, agent.Label()))
	default:
		a.add(agents.FindingOf(agent, record.AgentStaleRun, about, "%s is marked running, but its owner, process %d, is dead", agent.Label(), agent.Details.PID))
	}
}

// findSharedSessions reports the transcripts that several agents are in, whatever their managers.
func (a *agentAudit) findSharedSessions() {
	sharers := map[record.SessionClaim][]string{}
	for i := range a.known {
		for _, claim := range a.known[i].Source.Entry.Sessions {
			if a.known[i].IsPresent() && claim.ID != "" && !claim.Provisional {
				sharers[claim] = append(sharers[claim], a.known[i].ID())
			}
		}
	}
	for claim, ids := range sharers {
		report := func(code string, ids []string) {
			finding := agents.FindingOf(a.AgentByID(ids[0]), code, record.AgentSubject{IDs: ids, ProviderSessionID: claim.ID},
				"%d agents are on the %s session %s: %s", len(ids), cmp.Or(claim.Provider, "same"), claim.ID, agents.LabelsOf(ids, a.AgentByID))
			if slices.ContainsFunc(ids, func(id string) bool { return a.AgentByID(id).Tool != finding.Tool }) {
				finding.Tool, finding.Path = "", ""
			}
			a.add(finding)
		}
		processes := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return a.AgentByID(id).Kind != record.KindProcess })
		if len(processes) > 1 {
			report(record.AgentSharedSession, processes)
		}
		if len(ids) > 1 && len(processes) < len(ids) {
			report(record.AgentDoubleSuccessor, ids)
		}
	}
}

// findReturns reports an agent that appeared with the identity of one that had been closed.
func (a *agentAudit) findReturns() {
	closed := map[string]*ledger.Agent{}
	for i := range a.Agents {
		if agent := &a.Agents[i]; agent.GoneReason == ledger.GoneClosed && agent.LastingKey != "" {
			closed[agent.LastingKey] = agent
		}
	}
	for i := range a.Agents {
		agent := &a.Agents[i]
		if earlier := closed[agent.LastingKey]; agent.Present && earlier != nil && earlier.GoneAt < agent.FirstSeen {
			a.add(agents.FindingOf(agent, record.AgentClosedReturned, record.AgentSubject{ID: agent.ID, Target: earlier.ID},
				"%s has the identity of %s, which was closed", agent.Label(), earlier.ID))
		}
	}
}

// findHeld reports an unreadable file that agents are kept for.
func (a *agentAudit) findHeld(state agentlog.State) bool {
	var ids []string
	for i := range a.known {
		if known := &a.known[i]; known.Source.IsHeld && state.Covers(known) {
			ids = append(ids, known.ID())
		}
	}
	if len(ids) > 0 {
		a.add(record.AgentFinding{
			Code: record.AgentUnreadableState, Tool: state.Tool, Path: state.Path, About: record.AgentSubject{IDs: ids},
			Message: state.Path + " cannot be read, so its agents are shown as they last were",
		})
	}
	return len(ids) > 0
}
