package pipeline

import (
	"math"
	"slices"

	"github.com/spf13/pflag"

	"astore/reports"
)

var importCommand = &command{
	name: "import", group: groupData,
	summary:   "Merge the Parquet exports of other machines, or restore this one's",
	arguments: "DIR...", minArgs: 1, maxArgs: math.MaxInt,
	details: "A session that several machines hold counts once, and a repeat changes nothing. A host whose\n" +
		"files have not all arrived is skipped with a problem. A damaged or newer export stops the import.",
	examples: []string{"astore import ~/Sync/astore", "astore import /mnt/backup/astore --strict", "astore usage --by host"},
	setup: func(flags *pflag.FlagSet) action {
		strict := flags.Bool("strict", false, "exit with 4 if there are problems")
		return func(a *app, args []string) error {
			var dirs []string
			for _, dir := range args {
				dirs = append(dirs, a.own.Expand(dir))
			}
			return a.importFrom(slices.Compact(slices.Sorted(slices.Values(dirs))), *strict)
		}
	},
}

func (a *app) importFrom(dirs []string, strict bool) error {
	lock, err := a.queueForLock()
	if err != nil {
		return err
	}
	defer lock.Unlock()
	result, err := a.refresh(lock, refresh{imports: dirs, isQuestion: true})
	if err != nil {
		return err
	}
	defer result.close()
	counts, err := result.counts()
	if err != nil {
		return err
	}
	for _, problem := range result.arrivals.Problems {
		a.warn("%s: %s.", problem.Path, problem.Message)
	}
	if a.sayImported(result.arrivals); len(result.arrivals.New) == 0 {
		a.say("Nothing is new.")
	}
	a.say("The store has %s.", reports.Holdings(counts))
	return a.checkProblems(counts.Problems, strict)
}
