package accounts

import (
	"slices"

	"astore/extract/record"
)

// maxGuesses bounds the combinations of logins that are tried.
const maxGuesses = 4096

// possibleLogins lists what an installation's login may be, the likeliest first.
func possibleLogins(in *record.Installation) []record.Login {
	signedOut := record.Login{HasCredential: in.Login.HasCredential}
	switch in.Doubt {
	case record.MayBeVoid:
		return []record.Login{in.Login, signedOut}
	case record.MayBeAnyone:
		return []record.Login{{HasCredential: true, Email: "only " + in.Label}, {HasCredential: true, Email: "shared"}, signedOut}
	}
	return []record.Login{in.Login}
}

// planDespiteDoubt plans for every login that the unopened files could hold, and keeps what comes
// out the same each time. A guess would change the plan.
func planDespiteDoubt(harness record.Harness) HarnessPlan {
	known := slices.SortedStableFunc(slices.Values(harness.Installations), func(a, b record.Installation) int {
		return compareVersions(a.Label, b.Label)
	})
	guesses := 1
	for i := range known {
		guesses = min(guesses*len(possibleLogins(&known[i])), maxGuesses+1)
	}
	var plan HarnessPlan
	for guess := range min(guesses, maxGuesses) {
		harness.Installations = slices.Clone(known)
		for i, rest := 0, guess; i < len(known); i++ {
			logins := possibleLogins(&known[i])
			harness.Installations[i].Login, rest = logins[rest%len(logins)], rest/len(logins)
		}
		if other := planHarness(&harness); guess == 0 {
			plan = other
		} else {
			plan.keepWhatAgrees(&other)
		}
	}
	if guesses > maxGuesses {
		plan.Canonical, plan.findings = "", nil
	}
	for i := range plan.Actions {
		action := &plan.Actions[i]
		if action.Installation = &known[i]; action.Doubt != record.Certain {
			action.Identity = ""
		}
		if guesses > maxGuesses && action.Kind != ActionSkip && action.Rule != ruledBusy.rule {
			action.becomeUnknown()
		}
	}
	return plan
}

func (a *Action) becomeUnknown() {
	a.Kind, a.Rule, a.Reason, a.Moves = ruledBySecret.kind, ruledBySecret.rule, ruledBySecret.reason, nil
}

func (p *HarnessPlan) keepWhatAgrees(other *HarnessPlan) {
	if p.Canonical != other.Canonical {
		p.Canonical = ""
	}
	for i := range p.Actions {
		action, theirs := &p.Actions[i], &other.Actions[i]
		if action.Kind != theirs.Kind {
			action.becomeUnknown()
		} else if action.Rule != theirs.Rule {
			action.Rule, action.Reason = ruledBySecret.rule, "whatever the unopened credential files hold"
			action.Moves = slices.DeleteFunc(action.Moves, func(move record.PathMove) bool { return !slices.Contains(theirs.Moves, move) })
		}
		if action.AccountID != theirs.AccountID {
			action.AccountID = ""
		}
	}
	p.findings = slices.DeleteFunc(p.findings, func(finding record.AccountFinding) bool { return !slices.Contains(other.findings, finding) })
}
