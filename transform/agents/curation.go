package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
)

func newEdit(a *ledger.Agent, action string) record.AgentEdit {
	return record.AgentEdit{Action: action, AgentID: a.ID, AgentKey: a.LastingKey}
}

func checkPresent(a *ledger.Agent) error {
	switch {
	case a.Present:
		return nil
	case a.Successor != "":
		return fmt.Errorf("%s was reloaded as %s", a.Describe(), a.Successor)
	}
	return fmt.Errorf("%s was %s", a.Describe(), a.GoneReason)
}

// Rename returns the edit that renames an agent. Like the other edits, it returns none when there is
// nothing to change, and an error when the change is refused.
func Rename(r *ledger.Roster, agent *ledger.Agent, name string) ([]record.AgentEdit, error) {
	if err := checkPresent(agent); err != nil || agent.Name == name {
		return nil, err
	}
	if err := checkNameIsFree(r, agent, name); err != nil {
		return nil, err
	}
	edit := newEdit(agent, record.EditRename)
	edit.Name = name
	return []record.AgentEdit{edit}, nil
}

func checkNameIsFree(r *ledger.Roster, agent *ledger.Agent, name string) error {
	holders := r.AgentsWhere(func(a *ledger.Agent) bool {
		isCaseSensitive := a.Kind == record.KindProcess && agent.Kind == record.KindProcess
		return a.IsLive() && a.ID != agent.ID && (a.Name == name || !isCaseSensitive && strings.EqualFold(a.Name, name))
	})
	if len(holders) > 0 {
		return fmt.Errorf("the name %q is held by a live agent: %s", name, holders[0].Describe())
	}
	return nil
}

// SetManager returns the edit that puts an agent under a manager or, with nil, makes it a root.
func SetManager(r *ledger.Roster, agent, manager *ledger.Agent) ([]record.AgentEdit, error) {
	if err := checkPresent(agent); err != nil {
		return nil, err
	}
	edit := newEdit(agent, record.EditSetManager)
	if manager != nil {
		if err := checkMayManage(r, manager, agent); err != nil {
			return nil, err
		}
		edit.ManagerID = manager.ID
		edit.ManagerKey = manager.LastingKey
	}
	// An agent whose manager is lost shows as a root already, but the edit ends the finding.
	isLost := slices.ContainsFunc(r.AgentFindings, func(f record.AgentFinding) bool {
		return f.Code == record.AgentDanglingManager && f.About.ID == agent.ID
	})
	if edit.ManagerID == agent.ManagerID && !isLost {
		return nil, nil
	}
	return []record.AgentEdit{edit}, nil
}

func checkMayManage(r *ledger.Roster, manager, agent *ledger.Agent) error {
	if manager.ID == agent.ID {
		return fmt.Errorf("that would be a cycle: %s cannot be its own manager", agent.Describe())
	}
	// The climb is bounded, since the managers' own files can hold a loop.
	above := manager
	for steps := 0; above != nil && steps < len(r.Agents); steps++ {
		if above.ID == agent.ID {
			return fmt.Errorf("that would be a cycle: %s is below %s", manager.Describe(), agent.Describe())
		}
		above = r.AgentByID(above.ManagerID)
	}
	return checkPresent(manager)
}

// Pin returns the edit that pins or unpins an agent.
func Pin(agent *ledger.Agent, pinned bool) ([]record.AgentEdit, error) {
	if err := checkPresent(agent); err != nil || agent.Pinned == pinned {
		return nil, err
	}
	if pinned {
		return []record.AgentEdit{newEdit(agent, record.EditPin)}, nil
	}
	return []record.AgentEdit{newEdit(agent, record.EditUnpin)}, nil
}

// ErrHasReports refuses to remove a manager when nothing says where its reports go.
var ErrHasReports = errors.New("still manages")

// Remove returns the edits that take an agent off the roster. Its reports go to the heir or, with
// force and no heir, become roots.
func Remove(r *ledger.Roster, agent, heir *ledger.Agent, force bool) (edits []record.AgentEdit, err error) {
	if agent.GoneReason == ledger.GoneRemoved {
		return nil, nil
	}
	if err := checkPresent(agent); err != nil {
		return nil, err
	}
	if heir != nil {
		if err := checkMayManage(r, heir, agent); err != nil {
			return nil, err
		}
	}
	var names []string
	for _, report := range r.ReportsOf(agent) {
		moves, err := SetManager(r, report, heir)
		if err != nil {
			return nil, err
		}
		edits = append(edits, moves...)
		names = append(names, report.Describe())
	}
	if len(names) > 0 && heir == nil && !force {
		return nil, fmt.Errorf("%s %w %s", agent.Describe(), ErrHasReports, strings.Join(names, ", "))
	}
	return append(edits, newEdit(agent, record.EditRemove)), nil
}

// Restore returns the edit that puts a removed agent back, for as long as its manager lists it.
func Restore(agent *ledger.Agent) ([]record.AgentEdit, error) {
	if agent.GoneReason != ledger.GoneRemoved {
		return nil, checkPresent(agent)
	}
	return []record.AgentEdit{newEdit(agent, record.EditRestore)}, nil
}
