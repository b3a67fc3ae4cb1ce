// Package accounts takes the installations that agents-cli keeps, and returns what its account
// migration would do to them. It also checks migrations that have run, and follows the files they moved.
package accounts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"astore/extract/record"
)

// Plan is what agents-cli's account migration would do.
type Plan struct {
	Harnesses []HarnessPlan
	Totals    record.AccountCounts
	Findings  []record.AccountFinding
}

// HarnessPlan is the plan for one harness.
type HarnessPlan struct {
	Name, Default string
	// Canonical is empty when there is none, or it cannot be told.
	Canonical string
	Actions   []Action
	Counts    record.AccountCounts

	findings []record.AccountFinding
}

// Action is what becomes of one installation.
type Action struct {
	*record.Installation
	Kind, Rule, Reason string
	// Identity and AccountID are empty where there is none, or it cannot be told.
	Identity, AccountID string
	Moves               []record.PathMove
}

// NewPlan plans as release 1.22.85 does. Where that would fail, the plan has only the causes.
func NewPlan(found record.Installations) Plan {
	plan := Plan{Findings: found.Faults}
	for i := range found.Harnesses {
		plan.Findings = append(plan.Findings, mismatchesOf(&found.Harnesses[i])...)
	}
	if len(plan.Findings) > 0 {
		return plan
	}
	for _, harness := range found.Harnesses {
		planned := planUnderUncertainty(harness)
		planned.addTo(&planned.Counts)
		planned.addTo(&plan.Totals)
		plan.Harnesses = append(plan.Harnesses, planned)
		plan.Findings = append(plan.Findings, planned.findings...)
	}
	for _, migration := range SortMigrations(found.Migrations) {
		plan.Findings = append(plan.Findings, AuditMigration(&migration)...)
	}
	return plan
}

func mismatchesOf(harness *record.Harness) (findings []record.AccountFinding) {
	for i := range harness.Installations {
		in := &harness.Installations[i]
		if _, isMismatch := accountOf(harness, in); isMismatch && in.Doubt == record.Certain {
			name := harness.Name + "@" + in.Label
			findings = append(findings, record.AccountFinding{
				Code: "identity_mismatch", Installation: name, Message: name + " is tied to one account, but signed in as another",
			})
		}
	}
	return findings
}

// addTo counts the plan's actions.
func (p *HarnessPlan) addTo(counts *record.AccountCounts) {
	for _, action := range p.Actions {
		counts.Installations++
		if action.Label == p.Canonical {
			counts.Keep++
		}
		switch action.Kind {
		case ActionSlot:
			counts.Slots++
		case ActionTrash:
			counts.Trash++
		case ActionDefer:
			counts.Deferred++
		case ActionSkip:
			counts.Skipped++
		case ActionUnknown:
			counts.Unknown++
		}
	}
}

// planHarness plans for logins that are taken as certain.
func planHarness(harness *record.Harness) HarnessPlan {
	installations := make([]*record.Installation, len(harness.Installations))
	for i := range installations {
		installations[i] = &harness.Installations[i]
	}
	isDuplicate := duplicatesOf(installations)
	canonical := canonicalOf(harness, installations, isDuplicate)
	plan := HarnessPlan{Name: harness.Name, Default: harness.Default}
	if canonical != nil {
		plan.Canonical = canonical.Label
	}
	plan.checkDefault()
	for _, in := range installations {
		plan.addAction(harness, in, decide(in, isDuplicate[in], in == canonical))
	}
	plan.findHazards()
	return plan
}

func (p *HarnessPlan) checkDefault() {
	if p.Default == "" || p.Canonical == "" || p.Default == p.Canonical {
		return
	}
	p.findings = append(p.findings, record.AccountFinding{
		Code:    "default_repointed",
		Agent:   p.Name,
		From:    p.Default,
		To:      p.Canonical,
		Message: fmt.Sprintf("the default of %s would move from %s to %s", p.Name, p.Default, p.Canonical),
	})
}

func (p *HarnessPlan) addAction(harness *record.Harness, in *record.Installation, decided decision) {
	account, _ := accountOf(harness, in)
	action := Action{
		Installation: in,
		Kind:         decided.kind,
		Rule:         decided.rule,
		Reason:       decided.reason,
		Identity:     identityOf(in.Login),
		AccountID:    account.ID,
	}
	if decided.kind == ActionSlot {
		slot := harness.SlotsDir + "/" + cmp.Or(account.ID, "<new-account>")
		action.Moves = append(action.Moves, record.PathMove{From: in.Home, To: slot})
	}
	if decided.kind == ActionTrash || decided == slotAndTrash {
		trash := harness.TrashDir + "/" + in.Label + "/<stamp>"
		action.Moves = append(action.Moves, record.PathMove{From: in.Dir, To: trash})
	}
	needsNoSlot := slices.Contains([]decision{skipIsolated, deferBusy, unknownLease, trashDuplicate}, decided)
	if in.Login.HasCredential && account.SlotOccupied && !needsNoSlot {
		p.warn("slot_occupied", &action, 0, "its account's slot is not empty, so applying would stop")
	}
	p.Actions = append(p.Actions, action)
}

func (p *HarnessPlan) warn(code string, action *Action, sessions int, what string) {
	name := p.Name + "@" + action.Label
	finding := record.AccountFinding{Code: code, Installation: name, Sessions: sessions, Message: name + ": " + what}
	p.findings = append(p.findings, finding)
}

func (a *Action) trashesItsFolder() bool {
	return slices.ContainsFunc(a.Moves, func(move record.PathMove) bool { return move.From == a.Dir })
}

func (p *HarnessPlan) findHazards() {
	slotHolders := map[string]string{}
	for i := range p.Actions {
		action := &p.Actions[i]
		if action.Kind == ActionTrash && action.Sessions > 0 {
			p.warn("sessions_to_trash", action, action.Sessions, "its sessions would go to the trash with it")
		}
		if action.Kind == ActionSlot {
			if holder, isTaken := slotHolders[action.Identity]; isTaken {
				p.warn("slot_collision", action, 0, "it wants the same slot as "+holder+", so applying would stop")
			} else {
				slotHolders[action.Identity] = action.Label
			}
		}
		if action.trashesItsFolder() {
			p.findPrefixHazards(action)
		}
	}
}

// findPrefixHazards warns because agents-cli rewrites its index by string prefix: trashing 2.1.2
// also rewrites the paths of 2.1.20.
func (p *HarnessPlan) findPrefixHazards(trashed *Action) {
	for i := range p.Actions {
		other := &p.Actions[i]
		if !other.trashesItsFolder() && other.Sessions > 0 && strings.HasPrefix(other.Dir, trashed.Dir) {
			p.warn("prefix_hazard", trashed, other.Sessions,
				"trashing it would also rewrite the indexed paths of "+other.Label+", which stays")
		}
	}
}
