package transform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"astore/extract/record"
)

// minIDPrefix is the shortest beginning of an id that stands for it.
const minIDPrefix = 4

// FindAgent finds an agent by its id; else by its name ignoring case, by what its manager calls it,
// or by the beginning of its id. Of namesakes it takes one that is present, then one that is
// running, then the latest changed, and also gives the others.
func FindAgent(r *Roster, query string) (agent *Agent, others []*Agent, err error) {
	if agent := r.AgentByID(query); agent != nil {
		return agent, nil, nil
	}
	found := r.agentsWhere(func(a *Agent) bool { return strings.EqualFold(a.Name, query) || a.ToolID == query })
	if len(found) == 0 && len(query) >= minIDPrefix {
		if found = r.agentsWhere(func(a *Agent) bool { return strings.HasPrefix(a.ID, query) }); len(found) > 1 {
			return nil, nil, fmt.Errorf("%d agents have an id that begins with %q", len(found), query)
		}
	}
	if len(found) == 0 || query == "" {
		return nil, nil, fmt.Errorf("no agent has the id or name %q", query)
	}
	isExact := func(a *Agent) bool { return a.Kind == record.KindProcess && a.Name == query }
	slices.SortStableFunc(found, func(a, b *Agent) int {
		return cmp.Or(compareBool(b.Present, a.Present), compareBool(isExact(b), isExact(a)), compareBool(b.IsLive(), a.IsLive()),
			compareBool(b.Status == record.AgentRunning, a.Status == record.AgentRunning),
			cmp.Compare(b.GoneAt, a.GoneAt), cmp.Compare(b.Updated, a.Updated))
	})
	return found[0], found[1:], nil
}

func (r *Roster) agentsWhere(wanted func(*Agent) bool) (agents []*Agent) {
	for i := range r.Agents {
		if wanted(&r.Agents[i]) {
			agents = append(agents, &r.Agents[i])
		}
	}
	return agents
}

// ReportsOf lists the present agents whose manager this is, itself excepted.
func (r *Roster) ReportsOf(manager *Agent) []*Agent {
	return r.agentsWhere(func(a *Agent) bool { return a.Present && a.ManagerID == manager.ID && a.ID != manager.ID })
}

// Describe names the agent beyond doubt.
func (a *Agent) Describe() string {
	if a.Label() == a.ID {
		return a.ID
	}
	return fmt.Sprintf("%s (%s)", a.Label(), a.ID)
}

func (a *Agent) edit(action string) record.AgentEdit {
	return record.AgentEdit{Action: action, AgentID: a.ID, AgentKey: a.LastingKey}
}

// CheckVersion refuses an edit that was meant for another version of the agent.
func (a *Agent) CheckVersion(expected int64) error {
	if a.Version != expected {
		return fmt.Errorf("%s is at version %d, not %d", a.Describe(), a.Version, expected)
	}
	return nil
}

func (a *Agent) checkPresent() error {
	switch {
	case a.Present:
		return nil
	case a.Successor != "":
		return fmt.Errorf("%s was reloaded as %s", a.Describe(), a.Successor)
	}
	return fmt.Errorf("%s was %s", a.Describe(), a.GoneReason)
}

// RenameAgent gives the edit that renames an agent. Like the other edits, it gives none when there is
// nothing to change, and an error when the change is refused.
func RenameAgent(r *Roster, agent *Agent, name string) ([]record.AgentEdit, error) {
	if err := agent.checkPresent(); err != nil || agent.Name == name {
		return nil, err
	}
	if err := r.checkNameIsFree(agent, name); err != nil {
		return nil, err
	}
	edit := agent.edit(record.EditRename)
	edit.Name = name
	return []record.AgentEdit{edit}, nil
}

func (r *Roster) checkNameIsFree(agent *Agent, name string) error {
	holders := r.agentsWhere(func(a *Agent) bool {
		isCaseSensitive := a.Kind == record.KindProcess && agent.Kind == record.KindProcess
		return a.IsLive() && a.ID != agent.ID && (a.Name == name || !isCaseSensitive && strings.EqualFold(a.Name, name))
	})
	if len(holders) > 0 {
		return fmt.Errorf("the name %q is held by a live agent: %s", name, holders[0].Describe())
	}
	return nil
}

// SetManager gives the edit that puts an agent under a manager or, with nil, makes it a root.
func SetManager(r *Roster, agent, manager *Agent) ([]record.AgentEdit, error) {
	if err := agent.checkPresent(); err != nil {
		return nil, err
	}
	edit := agent.edit(record.EditSetManager)
	if manager != nil {
		if err := r.checkMayManage(manager, agent); err != nil {
			return nil, err
		}
		edit.ManagerID, edit.ManagerKey = manager.ID, manager.LastingKey
	}
	// An agent whose manager is lost shows as a root already, but the edit settles the finding.
	isLost := slices.ContainsFunc(r.AgentFindings, func(f record.AgentFinding) bool {
		return f.Code == record.AgentDanglingManager && f.About.ID == agent.ID
	})
	if edit.ManagerID == agent.ManagerID && !isLost {
		return nil, nil
	}
	return []record.AgentEdit{edit}, nil
}

func (r *Roster) checkMayManage(manager, agent *Agent) error {
	if manager.ID == agent.ID {
		return fmt.Errorf("that would be a cycle: %s cannot be its own manager", agent.Describe())
	}
	// The climb is bounded, since the managers' own files can hold a loop.
	for above, steps := manager, 0; above != nil && steps < len(r.Agents); above, steps = r.AgentByID(above.ManagerID), steps+1 {
		if above.ID == agent.ID {
			return fmt.Errorf("that would be a cycle: %s is below %s", manager.Describe(), agent.Describe())
		}
	}
	return manager.checkPresent()
}

// PinAgent gives the edit that pins or unpins an agent.
func PinAgent(r *Roster, agent *Agent, pinned bool) ([]record.AgentEdit, error) {
	if err := agent.checkPresent(); err != nil || agent.Pinned == pinned {
		return nil, err
	}
	if pinned {
		return []record.AgentEdit{agent.edit(record.EditPin)}, nil
	}
	return []record.AgentEdit{agent.edit(record.EditUnpin)}, nil
}

// ErrHasReports refuses to remove a manager when nothing says where its reports go.
var ErrHasReports = errors.New("still manages")

// RemoveAgent gives the edits that take an agent off the roster. Its reports go to the heir or, with
// force and no heir, become roots.
func RemoveAgent(r *Roster, agent, heir *Agent, force bool) (edits []record.AgentEdit, err error) {
	if agent.GoneReason == GoneRemoved {
		return nil, nil
	}
	if err = agent.checkPresent(); err == nil && heir != nil {
		err = r.checkMayManage(heir, agent)
	}
	if err != nil {
		return nil, err
	}
	var names []string
	for _, report := range r.ReportsOf(agent) {
		moves, err := SetManager(r, report, heir)
		if err != nil {
			return nil, err
		}
		edits, names = append(edits, moves...), append(names, report.Describe())
	}
	if len(names) > 0 && heir == nil && !force {
		return nil, fmt.Errorf("%s %w %s", agent.Describe(), ErrHasReports, strings.Join(names, ", "))
	}
	return append(edits, agent.edit(record.EditRemove)), nil
}

// RestoreAgent gives the edit that puts a removed agent back, for as long as its manager lists it.
func RestoreAgent(r *Roster, agent *Agent) ([]record.AgentEdit, error) {
	if agent.GoneReason != GoneRemoved {
		return nil, agent.checkPresent()
	}
	return []record.AgentEdit{agent.edit(record.EditRestore)}, nil
}
