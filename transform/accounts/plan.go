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
		planned := planDespiteDoubt(harness)
		for _, counts := range []*record.AccountCounts{&planned.Counts, &plan.Totals} {
			planned.count(counts)
		}
		plan.Harnesses, plan.Findings = append(plan.Harnesses, planned), append(plan.Findings, planned.findings...)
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

func (p *HarnessPlan) count(counts *record.AccountCounts) {
	byKind := map[string]*int{
		ActionSlot: &counts.Slots, ActionTrash: &counts.Trash, ActionDefer: &counts.Deferred, ActionSkip: &counts.Skipped, ActionUnknown: &counts.Unknown,
	}
	for _, action := range p.Actions {
		if counts.Installations++; byKind[action.Kind] != nil {
			*byKind[action.Kind]++
		}
		if action.Label == p.Canonical {
			counts.Keep++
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
	canonical := canonicalOf(installations, isDuplicate, harness.Default)
	plan := HarnessPlan{Name: harness.Name, Default: harness.Default}
	if canonical != nil {
		plan.Canonical = canonical.Label
	}
	if plan.Default != "" && plan.Canonical != "" && plan.Default != plan.Canonical {
		plan.findings = append(plan.findings, record.AccountFinding{
			Code: "default_repointed", Agent: plan.Name, From: plan.Default, To: plan.Canonical,
			Message: fmt.Sprintf("the default of %s would move from %s to %s", plan.Name, plan.Default, plan.Canonical),
		})
	}
	for _, in := range installations {
		ruled := rule(in, isDuplicate[in], in == canonical)
		account, _ := accountOf(harness, in)
		action := Action{Installation: in, Kind: ruled.kind, Rule: ruled.rule, Reason: ruled.reason, Identity: identityOf(in.Login), AccountID: account.ID}
		if ruled.kind == ActionSlot {
			action.Moves = []record.PathMove{{From: in.Home, To: harness.SlotsDir + "/" + cmp.Or(account.ID, "<new-account>")}}
		}
		if ruled.kind == ActionTrash || ruled == ruledSlot {
			action.Moves = append(action.Moves, record.PathMove{From: in.Dir, To: harness.TrashDir + "/" + in.Label + "/<stamp>"})
		}
		isLeftAlone := ruled.kind == ActionSkip || ruled.rule == ruledBusy.rule || ruled == ruledDuplicate
		if in.Login.HasCredential && account.SlotOccupied && !isLeftAlone {
			plan.warn("slot_occupied", &action, 0, "its account's slot is not empty, so applying would stop")
		}
		plan.Actions = append(plan.Actions, action)
	}
	plan.findHazards()
	return plan
}

func (p *HarnessPlan) warn(code string, action *Action, sessions int, what string) {
	name := p.Name + "@" + action.Label
	p.findings = append(p.findings, record.AccountFinding{Code: code, Installation: name, Sessions: sessions, Message: name + ": " + what})
}

func (a *Action) trashesItsFolder() bool {
	return slices.ContainsFunc(a.Moves, func(move record.PathMove) bool { return move.From == a.Dir })
}

func (p *HarnessPlan) findHazards() {
	slotted := map[string]string{}
	for i := range p.Actions {
		action := &p.Actions[i]
		if action.Kind == ActionTrash && action.Sessions > 0 {
			p.warn("sessions_to_trash", action, action.Sessions, "its sessions would go to the trash with it")
		}
		if other, isTaken := slotted[action.Identity]; action.Kind == ActionSlot && isTaken {
			p.warn("slot_collision", action, 0, "it wants the same slot as "+other+", so applying would stop")
		} else if action.Kind == ActionSlot {
			slotted[action.Identity] = action.Label
		}
		for j := range p.Actions {
			if other := &p.Actions[j]; action.trashesItsFolder() && !other.trashesItsFolder() && other.Sessions > 0 && strings.HasPrefix(other.Dir, action.Dir) {
				p.warn("prefix_hazard", action, other.Sessions, "trashing it would also rewrite the indexed paths of "+other.Label+", which stays")
			}
		}
	}
}
