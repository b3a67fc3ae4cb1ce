package pipeline

import (
	"time"

	"github.com/spf13/pflag"

	"astore/load"
	"astore/reports"
	"astore/transform"
)

var (
	repoIdentitiesOutput = &output{"repo-identities", stageReport, reports.WriteRepoIdentities}
	candidatesOutput     = &output{"repo-identity-candidates", stageReport, reports.WriteIdentityCandidates}
)

var repoIdentitiesCommand = &command{
	name: repoIdentitiesOutput.name, group: groupProjects,
	summary:  "List the curated projects, and write repo-identities.md",
	details:  "They come from repo-identities.jsonl in the store's folder. Lines that contradict each other are listed too.",
	examples: []string{"astore repo-identities", "astore repo-identities --json"},
	setup: func(flags *pflag.FlagSet) action {
		return identityQuestion(flags, repoIdentitiesOutput, func(e *load.Edition) reports.Answer { return reports.NewRepoIdentities(e.Ledger) })
	},
}

var candidatesCommand = &command{
	name: candidatesOutput.name, group: groupProjects,
	summary:  "List the projects that look like one, with the evidence",
	details:  "It also writes repo-identity-candidates.json and .md. Nothing is joined until you approve it.",
	examples: []string{"astore repo-identity-candidates", "astore repo-identity-candidates --json"},
	setup: func(flags *pflag.FlagSet) action {
		return identityQuestion(flags, candidatesOutput, func(e *load.Edition) reports.Answer { return reports.NewIdentityCandidates(e) })
	},
}

func identityParts(l *transform.Ledger) []any {
	return append(transform.CandidateParts(l), &l.Problems)
}

// identityQuestion answers a question that also has a file, which --no-refresh leaves as it is.
func identityQuestion(flags *pflag.FlagSet, file *output, ask func(*load.Edition) reports.Answer) action {
	q := newQuestion(flags)
	return func(a *app, _ []string) error {
		answer := func(from *snapshot) (reports.Answer, error) {
			ledger, err := from.read(identityParts)
			if err != nil {
				return nil, err
			}
			return ask(a.newEdition(ledger, time.Now())), nil
		}
		if q.noRefresh {
			return q.answer(a, answer)
		}
		lock, err := a.queueForLock()
		if err != nil {
			return err
		}
		defer lock.Unlock()
		result, err := a.refresh(lock, refresh{isQuestion: true, outputs: []*output{file}})
		if err != nil {
			return err
		}
		defer result.close()
		answered, err := answer(result.snapshot)
		if err != nil {
			return err
		}
		if err = q.show(a, answered); err == nil && q.isTable() {
			a.sayWritten(result.wrote)
		}
		return err
	}
}
