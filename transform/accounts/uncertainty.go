package accounts

import (
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// maxGuesses bounds the combinations of logins that are tried.
const maxGuesses = 4096

// possibleLogins returns what an installation's login may be, the likeliest first.
func possibleLogins(in *record.Installation) []record.Login {
	signedOut := record.Login{HasCredential: in.Login.HasCredential}
	switch in.Doubt {
	case record.MayBeVoid:
		return []record.Login{in.Login, signedOut}
	case record.MayBeAnyone:
		// Who it is does not matter, only whether another installation has the same account.
		unique := record.Login{HasCredential: true, Email: "only " + in.Label}
		shared := record.Login{HasCredential: true, Email: "shared"}
		return []record.Login{unique, shared, signedOut}
	}
	return []record.Login{in.Login}
}

// planUnderUncertainty plans for every combination of logins that the unopened files could hold, and
// keeps what comes out the same each time. The rest is unknown.
func planUnderUncertainty(harness record.Harness) HarnessPlan {
	known := slices.SortedStableFunc(slices.Values(harness.Installations), func(a, b record.Installation) int {
		return compareVersions(a.Label, b.Label)
	})
	guesses := 1
	for i := range known {
		guesses = min(guesses*len(possibleLogins(&known[i])), maxGuesses+1)
	}
	planFor := func(guess int) HarnessPlan {
		harness.Installations = withLogins(known, guess)
		return planHarness(&harness)
	}
	plan := planFor(0)
	for guess := 1; guess < min(guesses, maxGuesses); guess++ {
		other := planFor(guess)
		plan.keepWhatAgrees(&other)
	}
	if guesses > maxGuesses {
		plan.keepWhatNoLoginChanges()
	}

	// No invented login may show in the plan.
	for i := range plan.Actions {
		action := &plan.Actions[i]
		action.Installation = &known[i]
		if action.Doubt != record.Certain {
			action.Identity = ""
		}
	}
	return plan
}

// withLogins returns the installations with one combination of their possible logins. The number of
// the guess has a digit for each installation, in the base of its number of logins.
func withLogins(known []record.Installation, guess int) []record.Installation {
	installations := slices.Clone(known)
	for i := range installations {
		logins := possibleLogins(&known[i])
		installations[i].Login = logins[guess%len(logins)]
		guess /= len(logins)
	}
	return installations
}

// keepWhatNoLoginChanges serves when there are too many combinations to try.
func (p *HarnessPlan) keepWhatNoLoginChanges() {
	p.Canonical = ""
	p.findings = nil
	for i := range p.Actions {
		if action := &p.Actions[i]; action.Kind != ActionSkip && action.Rule != deferBusy.rule {
			action.becomeUnknown()
		}
	}
}

func (a *Action) becomeUnknown() {
	a.Kind = unknownCredential.kind
	a.Rule = unknownCredential.rule
	a.Reason = unknownCredential.reason
	a.Moves = nil
}

func (p *HarnessPlan) keepWhatAgrees(other *HarnessPlan) {
	if p.Canonical != other.Canonical {
		p.Canonical = ""
	}
	for i := range p.Actions {
		action := &p.Actions[i]
		theirs := &other.Actions[i]
		if action.Kind != theirs.Kind {
			action.becomeUnknown()
		} else if action.Rule != theirs.Rule {
			action.Rule = unknownCredential.rule
			action.Reason = "whatever the unopened credential files hold"
			action.Moves = inBoth(action.Moves, theirs.Moves)
		}
		if action.AccountID != theirs.AccountID {
			action.AccountID = ""
		}
	}
	p.findings = inBoth(p.findings, other.findings)
}

func inBoth[T comparable](a, b []T) []T {
	return sliceutil.Filter(a, func(item T) bool { return slices.Contains(b, item) })
}
