package cli

import (
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/transform/agents"
	"astore/transform/ledger"
)

const agentEditDetails = "\nThe edit is appended to " + record.AgentSidecar + " beside the store. The agent manager is not told."

// agentEdit has what all edits of agents share. The first argument names the agent.
type agentEdit struct{ version int64 }

// agentPlan returns the edits that make a change to an agent, or none if it is already so.
type agentPlan func(*ledger.Roster, *ledger.Agent) ([]record.AgentEdit, error)

func (e *agentEdit) declare(flags *pflag.FlagSet) {
	flags.Int64Var(&e.version, "if-version", 0, "refuse unless the agent is at this `VERSION`")
}

// apply checks a change against the latest files and appends it, all under the lock. outcome completes
// the sentence "The agent is now".
func (e *agentEdit) apply(in *invocation, outcome string, plan agentPlan) error {
	lock, err := waitForLock(in)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	before, err := refreshRoster(in, lock)
	if err != nil {
		return err
	}
	agent, err := findAgent(in, before, in.args[0])
	if err == nil && in.flags.Changed("if-version") {
		err = agent.CheckVersion(e.version)
	}
	if err != nil {
		return err
	}
	edits, err := plan(before, agent)
	if err != nil {
		return err
	}
	if len(edits) == 0 {
		in.say("%s is already %s; it stays at version %d.", agent.Describe(), outcome, agent.Version)
		return nil
	}
	now := record.TimeOf(time.Now())
	for i := range edits {
		edits[i].Time = now
	}
	if err := storedir.AppendSidecar(lock, record.AgentSidecar, edits...); err != nil {
		return err
	}
	after, err := refreshRoster(in, lock)
	if err != nil {
		return fmt.Errorf("the edit is saved, and the next run applies it: %w", err)
	}
	edited := after.AgentByID(agent.ID)
	if !edited.Present && !agent.Present {
		return fmt.Errorf("the edit is saved, but %s no longer lists %s", agent.Tool, agent.Describe())
	}
	in.say("%s is now %s, at version %d.", agent.Describe(), outcome, edited.Version)
	return nil
}

func refreshRoster(in *invocation, lock *storedir.Lock) (*ledger.Roster, error) {
	result, err := refresh(in, lock, pipeline.Options{})
	if err != nil {
		return nil, err
	}
	defer result.Close()
	return pipeline.Read[ledger.Roster](result.Snapshot)
}

// findAgent looks an agent up, and says so if the name could have meant another.
func findAgent(in *invocation, all *ledger.Roster, query string) (*ledger.Agent, error) {
	agent, namesakes, err := agents.Find(all, query)
	for _, other := range namesakes {
		if other.Present {
			in.warn("%q is taken to mean %s, not %s.", query, agent.Describe(), other.Describe())
		}
	}
	return agent, err
}

// findManager returns nil for the words that mean no manager.
func findManager(in *invocation, all *ledger.Roster, query string) (*ledger.Agent, error) {
	if query == "none" || query == "null" {
		return nil, nil
	}
	return findAgent(in, all, query)
}
