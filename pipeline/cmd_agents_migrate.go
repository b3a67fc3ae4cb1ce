package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/load"
	"astore/reports"
)

var agentMigrateCommand = &command{
	name: "agents migrate", group: groupAgents,
	summary: "Turn autonomOS's sessions.json into one file per agent, in a folder of your choice",
	details: "Without --yes it previews. It writes DIR/agents/ID.json, a copy of sessions.json, and last the\n" +
		"marker that completes the migration. A repeat changes nothing; autonomOS's folder is left alone.",
	examples: []string{"astore agents migrate --out ~/autonomos-new", "astore agents migrate --out ~/autonomos-new --yes"},
	setup: func(flags *pflag.FlagSet) action {
		out := flags.String("out", "", "write into `DIR`")
		yes := flags.Bool("yes", false, "write the files")
		var shown display
		shown.declare(flags)
		return func(a *app, _ []string) error {
			if *out == "" {
				return usageError("agents migrate needs --out DIR")
			}
			dir := a.own.Expand(*out)
			plan, err := a.migrateAgents(dir, *yes)
			if err == nil {
				err = shown.show(a, reports.NewAgentMigration(plan, dir, *yes))
			}
			if err == nil && !*yes && plan != nil && len(plan.Files) > 0 {
				return exitError{exitRefused, errors.New("nothing was written; add --yes to write these files")}
			}
			return err
		}
	},
}

func (a *app) migrateAgents(out string, write bool) (*extract.AgentMigration, error) {
	for _, target := range []string{out, filepath.Join(out, "agents")} {
		if dir := cmp.Or(extract.ManagerDirHolding(a.scope.Home, target), extract.ManagerDirHolding(a.own, target)); dir != "" {
			return nil, fmt.Errorf("astore never writes into an agent manager's folder; choose an --out that is not in %s", dir)
		}
	}
	if !write {
		return extract.PlanAgentMigration(a.scope.Home, out, time.Now())
	}
	lock, err := a.queueForLock()
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	plan, err := extract.PlanAgentMigration(a.scope.Home, out, time.Now())
	if err != nil || plan == nil {
		return nil, err
	}
	batch := lock.NewBatch()
	defer batch.Discard()
	for _, file := range plan.Files {
		if err := batch.Add(file.Path, load.Text(file.Content)); err != nil {
			return nil, err
		}
	}
	return plan, batch.Commit()
}
