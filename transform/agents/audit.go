package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/agentlog"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// audit collects the findings about a roster. The roster's agents and known are in the same order.
type audit struct {
	roster   *ledger.Roster
	known    []ledger.KnownAgent
	findings []record.AgentFinding
}

// auditRoster returns what the files' readers found, and what only the whole roster shows.
func auditRoster(
	roster *ledger.Roster, inventory *ledger.Inventory, states []agentlog.State,
) ([]record.AgentFinding, []record.Problem) {
	a := audit{roster: roster, known: inventory.KnownAgents}
	a.addReadersFindings(states)
	a.findDuplicateIDs(states)
	isAlive := agentlog.ProbeResults(inventory.Processes)
	for i := range a.known {
		if a.known[i].IsPresent() {
			a.checkAgent(&roster.Agents[i], &a.known[i].Source, isAlive)
		}
	}
	a.add(AuditHierarchy(roster.PresentAgents())...)
	a.findSharedSessions()
	a.findReturns()
	problems := a.findUnreadableFiles(states, inventory.Problems)
	slices.SortStableFunc(a.findings, func(x, y record.AgentFinding) int {
		return cmp.Or(
			cmp.Compare(x.Tool, y.Tool),
			cmp.Compare(x.Code, y.Code),
			cmp.Compare(x.Message, y.Message),
			cmp.Compare(x.Path, y.Path),
		)
	})
	return a.findings, problems
}

func (a *audit) add(findings ...record.AgentFinding) { a.findings = append(a.findings, findings...) }

func findingOf(agent *ledger.Agent, code string, about record.AgentSubject, format string, args ...any) record.AgentFinding {
	return record.AgentFinding{Code: code, Tool: agent.Tool, Path: agent.Path, Message: fmt.Sprintf(format, args...), About: about}
}

// addReadersFindings leaves out a missing manager if the agent is gone or was given another one.
func (a *audit) addReadersFindings(states []agentlog.State) {
	isResolved := map[string]bool{}
	for i := range a.known {
		known := &a.known[i]
		isResolved[known.ID()] = known.Source.IsReassigned || !known.IsPresent()
	}
	for _, state := range states {
		for _, finding := range state.Findings {
			if finding.Code != record.AgentDanglingManager || !isResolved[finding.About.ID] {
				a.add(finding)
			}
		}
	}
}

// findDuplicateIDs reports an id that two files of one machine have.
func (a *audit) findDuplicateIDs(states []agentlog.State) {
	type hostID struct{ host, id string }
	firstPaths := map[hostID]string{}
	for _, state := range states {
		for i := range state.Entries {
			key := hostID{host: state.Host, id: state.Entries[i].Agent.ID}
			firstPath, isTaken := firstPaths[key]
			if !isTaken {
				firstPaths[key] = state.Path
				continue
			}
			a.add(record.AgentFinding{
				Code:    record.AgentDuplicateID,
				Tool:    state.Tool,
				Path:    state.Path,
				Message: fmt.Sprintf("two files have the id %s; %s counts", key.id, firstPath),
				About:   record.AgentSubject{ID: key.id},
			})
		}
	}
}

func (a *audit) checkAgent(agent *ledger.Agent, source *ledger.AgentSource, isAlive map[record.Key]bool) {
	about := record.AgentSubject{ID: agent.ID}
	if lost := source.LostManager; lost != "" {
		a.add(findingOf(agent, record.AgentDanglingManager, record.AgentSubject{ID: agent.ID, Manager: lost},
			"%s reports to %s, but there is no such agent", agent.Label(), lost))
	}
	if agent.Provisional {
		a.add(findingOf(agent, record.AgentProvisionalSession, about,
			"%s has only a provisional session id, so a reload would start a new conversation", agent.Label()))
	}
	alive, isProbed := isAlive[agent.ProcessKey()]
	if alive || !isProbed || source.Host != "" {
		return
	}
	if agent.Kind == record.KindProcess {
		a.add(findingOf(agent, record.AgentStaleRow, about,
			"process %d of %s is dead, so its row will be pruned", agent.Details.PID, agent.Label()))
	} else {
		a.add(findingOf(agent, record.AgentStaleRun, about,
			"%s is marked running, but its owner, process %d, is dead", agent.Label(), agent.Details.PID))
	}
}

// findSharedSessions reports the transcripts that several agents are in, whatever their managers.
func (a *audit) findSharedSessions() {
	agentsIn := map[record.SessionClaim][]*ledger.Agent{}
	for i := range a.known {
		for _, claim := range a.known[i].Source.Entry.Sessions {
			if a.known[i].IsPresent() && claim.ID != "" && !claim.Provisional {
				agentsIn[claim] = append(agentsIn[claim], &a.roster.Agents[i])
			}
		}
	}
	for claim, sharers := range agentsIn {
		processes := sliceutil.Filter(sharers, func(agent *ledger.Agent) bool { return agent.Kind == record.KindProcess })
		if len(processes) > 1 {
			a.add(sharingFinding(record.AgentSharedSession, claim, processes))
		}
		if len(sharers) > 1 && len(processes) < len(sharers) {
			a.add(sharingFinding(record.AgentDoubleSuccessor, claim, sharers))
		}
	}
}

func sharingFinding(code string, claim record.SessionClaim, sharers []*ledger.Agent) record.AgentFinding {
	var ids, labels []string
	for _, agent := range sharers {
		ids = append(ids, agent.ID)
		labels = append(labels, agent.Label())
	}
	finding := findingOf(sharers[0], code, record.AgentSubject{IDs: ids, ProviderSessionID: claim.ID},
		"%d agents are on the %s session %s: %s", len(ids), cmp.Or(claim.Provider, "same"), claim.ID, strings.Join(labels, ", "))
	// A finding about the agents of several managers belongs to none of them.
	if slices.ContainsFunc(sharers, func(agent *ledger.Agent) bool { return agent.Tool != finding.Tool }) {
		finding.Tool = ""
		finding.Path = ""
	}
	return finding
}

// findReturns reports an agent that appeared with the identity of one that had been closed.
func (a *audit) findReturns() {
	closed := map[string]*ledger.Agent{}
	for i := range a.roster.Agents {
		if agent := &a.roster.Agents[i]; agent.GoneReason == ledger.GoneClosed && agent.LastingKey != "" {
			closed[agent.LastingKey] = agent
		}
	}
	for i := range a.roster.Agents {
		agent := &a.roster.Agents[i]
		if earlier := closed[agent.LastingKey]; agent.Present && earlier != nil && earlier.GoneAt < agent.FirstSeen {
			a.add(findingOf(agent, record.AgentClosedReturned, record.AgentSubject{ID: agent.ID, Target: earlier.ID},
				"%s has the identity of %s, which was closed", agent.Label(), earlier.ID))
		}
	}
}

// findUnreadableFiles reports the unreadable files whose agents are kept from an earlier run. It
// returns a problem for each blank one, since its reader cannot know that it had agents.
func (a *audit) findUnreadableFiles(states []agentlog.State, reported []record.Problem) (problems []record.Problem) {
	for _, state := range states {
		if !state.Unreadable {
			continue
		}
		var ids []string
		for i := range a.known {
			if known := &a.known[i]; known.Source.IsHeld && state.Covers(known) {
				ids = append(ids, known.ID())
			}
		}
		if len(ids) == 0 {
			continue
		}
		a.add(record.AgentFinding{
			Code:    record.AgentUnreadableState,
			Tool:    state.Tool,
			Path:    state.Path,
			Message: state.Path + " cannot be read, so its agents are shown as they last were",
			About:   record.AgentSubject{IDs: ids},
		})
		if !slices.ContainsFunc(reported, func(p record.Problem) bool { return p.File == state.File }) {
			problems = append(problems, record.Problem{
				Path:    state.Path,
				Code:    record.AgentUnreadableState,
				Message: "is blank, though it had agents before",
			})
		}
	}
	return problems
}
