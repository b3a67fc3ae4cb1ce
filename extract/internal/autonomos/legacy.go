package autonomos

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"astore/extract/internal/agentfile"
	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/record"
)

const skippedEntry = "an entry needs claudeSessionId, name and workingDirectory as strings, so it is no agent"

// Summary is what autonomOS would report of a migration. It counts entries, also of a repeated id.
type Summary struct {
	Agents           int `json:"agents"`
	ManagersResolved int `json:"managersResolved"`
	Orphaned         int `json:"orphaned"`
}

// legacyList is sessions.json, as autonomOS's migration would leave it.
type legacyList struct {
	agents   []agent
	summary  Summary
	findings []record.AgentFinding
	// skippedAt has the offsets of the entries that are no agents.
	skippedAt []int
}

func (l *legacyList) find(code, message string, about record.AgentSubject) {
	l.findings = append(l.findings, agentfile.Finding(code, message, about))
}

func parseLegacy(data []byte) (legacyList, error) {
	var list legacyList
	var isArray bool
	_, lead := jsonl.Trim(data)
	err := agentfile.Scan(data, func(s *jscan.Scanner) {
		isArray = s.Peek() == '['
		for index := range s.Elements() {
			offset := lead + s.Offset()
			if entry := scanEntry(s); entry.isComplete() {
				list.agents = append(list.agents, entry)
			} else {
				list.skippedAt = append(list.skippedAt, offset)
				list.find(record.AgentMalformedEntry, fmt.Sprintf("index %d: %s", index, skippedEntry), record.AgentSubject{Index: &index})
			}
		}
	})
	if err == nil && !isArray {
		err = agentfile.Malformed("is not a JSON array")
	}
	if err != nil {
		return legacyList{}, err
	}
	list.resolveManagers()
	list.dropRepeats()
	return list, nil
}

func scanEntry(s *jscan.Scanner) agent {
	a := agent{AutonomousMode: true}
	for key := range s.Fields() {
		switch string(key) {
		case "claudeSessionId":
			a.ID, a.required[0] = text(s)
		case "manager":
			a.managerName, _ = text(s)
		case "persistedAt":
			a.CreatedAt = whole(s)
		default:
			a.scanShared(string(key), s)
		}
	}
	a.ProviderSessionID, a.StartedAt, a.UpdatedAt = a.ID, a.CreatedAt, a.CreatedAt
	a.settle(a.Status != record.AgentExited)
	return a
}

// resolveManagers turns managers' names into ids.
func (l *legacyList) resolveManagers() {
	// Unlike strings.ToLower, this has the rules for İ and a final Σ that JavaScript has.
	lower := cases.Lower(language.Und)
	winners, namesakes := map[string]*agent{}, map[string][]string{}
	for i := range l.agents {
		entry := &l.agents[i]
		name := lower.String(entry.Name)
		namesakes[name] = append(namesakes[name], label(entry.ID))
		if best := winners[name]; best == nil || entry.outranks(best) {
			winners[name] = entry
		}
	}
	for _, name := range slices.Sorted(maps.Keys(namesakes)) {
		if ids := slices.Compact(slices.Sorted(slices.Values(namesakes[name]))); len(ids) > 1 {
			winner := label(winners[name].ID)
			l.find(record.AgentNameCollision, fmt.Sprintf("%d agents are called %q; as a manager, the name means %s", len(ids), label(name), winner),
				record.AgentSubject{Name: label(name), IDs: ids, Winner: winner})
		}
	}
	l.summary.Agents = len(l.agents)
	for i := range l.agents {
		entry := &l.agents[i]
		if entry.managerName == "" {
			continue
		}
		if manager := winners[lower.String(entry.managerName)]; manager != nil {
			entry.ManagerID = new(manager.ID)
			l.summary.ManagersResolved++
		} else {
			l.summary.Orphaned++
		}
	}
}

func (a *agent) outranks(earlier *agent) bool {
	if a.Status != earlier.Status {
		return a.Status == record.AgentRunning
	}
	return a.CreatedAt > earlier.CreatedAt
}

// dropRepeats keeps the last entry of each id, and reports those left without their manager.
func (l *legacyList) dropRepeats() {
	last, count := map[string]int{}, map[string]int{}
	for i := range l.agents {
		last[l.agents[i].ID] = i
		count[l.agents[i].ID]++
	}
	var kept []agent
	for i, entry := range l.agents {
		if last[entry.ID] != i {
			continue
		}
		kept = append(kept, entry)
		id, manager := label(entry.ID), label(entry.managerName)
		if count[entry.ID] > 1 {
			l.find(record.AgentDuplicateID, fmt.Sprintf("%d entries have the id %s; the last counts", count[entry.ID], id), record.AgentSubject{ID: id})
		}
		if manager != "" && entry.ManagerID == nil {
			l.find(record.AgentDanglingManager, fmt.Sprintf("%s reports to %q, but no agent has that name", label(entry.Name), manager),
				record.AgentSubject{ID: id, Manager: manager})
		}
	}
	l.agents = kept
}
