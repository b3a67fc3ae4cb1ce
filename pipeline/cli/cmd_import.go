package cli

import (
	"math"
	"slices"

	"github.com/spf13/pflag"

	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/status"
)

var importCommand = &command{
	name: "import", group: groupData,
	summary:   "Merge the Parquet exports of other machines, or restore this one's",
	arguments: "DIR...", minArgs: 1, maxArgs: math.MaxInt,
	details: "A session that several machines hold counts once, and a repeat changes nothing. A host whose\n" +
		"files have not all arrived is skipped with a problem. A damaged or newer export stops the import,\n" +
		"as does one that has this machine's name but is not provably its own.",
	examples: []string{"astore import ~/Sync/astore", "astore import /mnt/backup/astore --strict", "astore usage --by host"},
	setup: func(flags *pflag.FlagSet) action {
		a := &importAction{}
		flags.BoolVar(&a.strict, "strict", false, strictUsage)
		flags.BoolVar(&a.adopt, "adopt", false, adoptUsage)
		return a
	},
}

const adoptUsage = "take an export under this machine's name as its own, although nothing proves that it is"

type importAction struct {
	anyValues
	strict, adopt bool
}

func (a *importAction) run(in *invocation) error {
	var dirs []string
	for _, dir := range in.args {
		dirs = append(dirs, in.path(dir))
	}
	slices.Sort(dirs)
	options := pipeline.Options{Imports: slices.Compact(dirs), Adopt: a.adopt, Rename: true}
	return withRefreshed(in, options, func(_ *storedir.Lock, result *pipeline.Result) error {
		counts, err := result.Counts()
		if err != nil {
			return err
		}
		for _, problem := range result.Imported.Problems {
			in.warn("%s: %s.", problem.Path, problem.Message)
		}
		sayImported(in, result.Imported)
		if result.Imported.IsEmpty() {
			in.say("Nothing is new.")
		}
		in.say("The store has %s.", status.DescribeCounts(counts))
		return checkProblems(in, counts.Problems, a.strict)
	})
}
