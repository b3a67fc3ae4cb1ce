package doctor

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/query"
	"astore/reports/backups"
	"astore/reports/render"
)

// Finding is something that is wrong or may be, and what to do about it.
type Finding struct {
	Code string `json:"code"`
	// Provider is empty unless it is about a client.
	Provider encode.Nullable `json:"provider"`
	Message  string          `json:"message"`
	Advice   string          `json:"advice"`
}

// notablePercent is the share of turns or tokens that may be missing without a finding. Turns are
// interrupted, and clients make small requests that they write no row for.
const notablePercent = 10

const reportAdvice = "Upgrade astore and run it; if this stays, send a bug report with the block below."

func (r *Report) add(code, message, advice string) {
	r.Findings = append(r.Findings, Finding{Code: code, Message: message, Advice: advice})
}

func (r *Report) checkStore() {
	message := fmt.Sprintf("The store %s %s.", r.Store.Path, r.Store.Describe())
	switch {
	case r.Store.State == backups.Damaged:
		r.add("damaged_store", message, "`astore restore` lists the earlier stores, and with --yes puts the best in its place.")
	case r.Store.State == backups.Missing && r.in.HadStore:
		r.add("missing_store", message, "`astore restore` lists what can bring it back. `astore run` starts a new one.")
	case r.in.Failure != nil:
		reason, _, _ := strings.Cut(r.in.Failure.Error(), "\n")
		r.add("unusable_store", "The store cannot be used: "+reason+".", "Mend that, and run `astore doctor` again.")
	}
}

func (r *Report) checkBackups() {
	unmerged := 0
	for _, source := range r.Backups {
		if source.State == backups.Damaged {
			r.add("damaged_backup", fmt.Sprintf("The backup %s %s.", source.Path, source.Describe()),
				"Check the disk. No restore can use the file, so delete it.")
		} else if source.IsUnmerged() {
			unmerged++
		}
	}
	if unmerged > 0 {
		r.add("unmerged_backup", "The store may lack history that is in "+render.Plural(unmerged, "unmerged backup")+".",
			"Run `astore restore --yes`.")
	}
	for _, path := range r.in.Backups.SetAside {
		r.add("set_aside_store", "A damaged store is set aside as "+path+".", "Delete it once you miss nothing.")
	}
}

func (r *Report) checkClient(c Client) {
	add := func(code, advice, format string, args ...any) {
		message := c.Provider + ": " + fmt.Sprintf(format, args...)
		r.Findings = append(r.Findings, Finding{Code: code, Provider: encode.Nullable(c.Provider), Message: message, Advice: advice})
	}
	unlessKnown := "docs/clients/" + c.Provider + ".md says what this client leaves out. " +
		"If that does not explain it, send a bug report with the block below."
	for _, unread := range c.UnreadUsage {
		add(query.UnreadUsage, reportAdvice, "%q has token counts in %q that astore does not read, in %s. Totals may be too low.",
			unread.RowType, unread.Field, render.Plural(unread.Files, "file"))
	}
	if percentOf(c.TurnsWithoutUsage, c.Turns) > notablePercent {
		add("missing_usage", unlessKnown, "the responses of %s in %s have no usage, so their tokens are unknown.",
			render.Plural(*c.TurnsWithoutUsage, "turn"), render.Count(*c.Turns))
	}
	if percent := percentOf(c.GapTokens, c.ReportedTokens); percent > notablePercent {
		add("total_gap", unlessKnown, "its own running totals have %s (%s) that no row records.",
			render.Plural(*c.GapTokens, "token"), render.Percent(percent))
	}
	if c.CheckedVersion != "" && isNewer(string(c.NewestVersion), string(c.CheckedVersion)) {
		add("newer_client", "If nothing else is found for it, its totals are likely right. A later astore may have checked it.",
			"version %s is newer than %s, the newest that astore was checked against.", c.NewestVersion, c.CheckedVersion)
	}
}

// percentOf is 0 if the whole is unknown or 0.
func percentOf(part, whole *int64) float64 {
	if whole == nil || *whole == 0 {
		return 0
	}
	return 100 * float64(*part) / float64(*whole)
}

func (r *Report) checkProblems() {
	if r.in.Recorded == nil {
		return
	}
	if !slices.ContainsFunc(r.Clients, func(c Client) bool { return c.IsFound }) {
		r.add("no_sessions", "No client's sessions were found.", "--json lists where astore looked. Add a folder with --root.")
	}
	var count int64
	for _, problem := range r.in.Recorded.Problems {
		if problem.Code != query.UnreadUsage {
			count += problem.Count
		}
	}
	if count > 0 {
		r.add("problems", "Reading the files met "+render.Plural(count, "problem")+".", "`astore problems` lists each with its cause.")
	}
}

func (r *Report) checkPrices() {
	if len(r.UnpricedModels) > 0 {
		// The models are sorted, so the last has a name if any has.
		advice := r.in.Prices.UnpricedAdvice(r.UnpricedModels[len(r.UnpricedModels)-1])
		r.add("unpriced_model",
			fmt.Sprintf("Costs leave out %s of %s.", render.Plural(r.in.Recorded.UnpricedTokens, "token"), r.unpricedNames()),
			cmp.Or(advice, "No price can apply without a name; `astore usage --by provider,model` shows which client left it out."))
	}
	if advice := r.in.Prices.AgeAdvice(record.TimeOf(r.in.Now)); advice != "" {
		r.add("old_prices", "Recent costs may be wrong.", advice)
	}
}

func (r *Report) unpricedNames() string {
	var names []string
	for _, model := range r.UnpricedModels {
		names = append(names, cmp.Or(model, "an unnamed model"))
	}
	return render.JoinWords(names, "and")
}

func (r *Report) checkSchedule() {
	const scheduleAdvice = "Clients delete old transcripts, so schedule runs: `astore schedule` prints the job."
	if len(r.Schedule.Runs) == 0 {
		r.add("no_runs", "No `astore run` is recorded.", scheduleAdvice)
		return
	}
	const anyAge = time.Duration(math.MaxInt64)
	if err := r.Schedule.Check(r.in.Now, anyAge); err != nil {
		r.add("failed_run", "Runs are not succeeding: "+err.Error()+".", "Run `astore run` to see whether that still happens.")
	} else if age := r.in.Now.Sub(r.Schedule.LastSuccessAt.In(time.UTC)); age > r.in.MaxRunAge {
		r.add("late_run", "No run has succeeded for "+render.Duration(age)+".", scheduleAdvice)
	}
}
