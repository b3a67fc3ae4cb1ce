package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/load/encode"
	"astore/reports/roster"
)

var agentMigrateCommand = &command{
	name: "agents migrate", group: groupAgents,
	summary: "Turn autonomOS's sessions.json into one file per agent, in a folder of your choice",
	details: "Without --yes it previews. It writes DIR/agents/ID.json, a copy of sessions.json, and last the\n" +
		"marker that completes the migration. A repeat changes nothing; autonomOS's folder is left alone.",
	examples: []string{"astore agents migrate --out ~/autonomos-new", "astore agents migrate --out ~/autonomos-new --yes"},
	setup: func(flags *pflag.FlagSet) action {
		a := &agentMigrateAction{}
		flags.StringVar(&a.out, "out", "", "write into `DIR`")
		flags.BoolVar(&a.yes, "yes", false, "write the files")
		a.declare(flags)
		return a
	},
}

type agentMigrateAction struct {
	display
	out string
	yes bool
}

func (a *agentMigrateAction) validate(in *invocation) error {
	if a.out == "" {
		return usageError("agents migrate needs --out DIR")
	}
	a.out = in.path(a.out)
	for _, target := range []string{a.out, filepath.Join(a.out, "agents")} {
		for _, home := range []extract.Home{in.settings.Scope.Home, in.settings.Own} {
			if dir := extract.ManagerDirHolding(home, target); dir != "" {
				return fmt.Errorf("astore never writes into an agent manager's folder; choose an --out that is not in %s", dir)
			}
		}
	}
	return nil
}

func (a *agentMigrateAction) run(in *invocation) error {
	plan, err := a.migrate(in)
	if err != nil {
		return err
	}
	described := describeMigration(plan)
	if err := a.show(in, roster.NewMigration(described, a.out, a.yes)); err != nil {
		return err
	}
	if !a.yes && len(described.Files) > 0 {
		return withExitCode(ExitRefused, errors.New("nothing was written; add --yes to write these files"))
	}
	return nil
}

// migrate returns the plan, which is nil if there is nothing to migrate. With --yes it carries it out.
func (a *agentMigrateAction) migrate(in *invocation) (*extract.AgentMigration, error) {
	if !a.yes {
		return extract.PlanAgentMigration(in.settings.Scope.Home, a.out, time.Now())
	}
	lock, err := waitForLock(in)
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	plan, err := extract.PlanAgentMigration(in.settings.Scope.Home, a.out, time.Now())
	if err != nil || plan == nil {
		return nil, err
	}
	batch := lock.NewBatch()
	defer batch.Discard()
	for _, file := range plan.Files {
		if err := batch.Add(file.Path, encode.Text(file.Content)); err != nil {
			return nil, err
		}
	}
	return plan, batch.Commit()
}

func describeMigration(plan *extract.AgentMigration) roster.MigrationPlan {
	if plan == nil {
		return roster.MigrationPlan{}
	}
	described := roster.MigrationPlan{
		Source:           plan.Source,
		Agents:           plan.Agents,
		Findings:         plan.Findings,
		IsDone:           plan.IsDone,
		Entries:          plan.Summary.Agents,
		ManagersResolved: plan.Summary.ManagersResolved,
		Orphaned:         plan.Summary.Orphaned,
	}
	for _, file := range plan.Files {
		described.Files = append(described.Files, file.Path)
	}
	return described
}
