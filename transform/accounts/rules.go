package accounts

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// The kinds of action, as agents-cli 1.22.85 names them, and one for what cannot be told.
const (
	ActionCanonical = "canonical"
	ActionSlot      = "slot"
	ActionTrash     = "trash"
	ActionDefer     = "defer"
	ActionSkip      = "skip"
	ActionUnknown   = "unknown"
)

// decision is what becomes of an installation, and why.
type decision struct{ kind, rule, reason string }

var (
	skipIsolated   = decision{kind: ActionSkip, rule: "isolated", reason: "it is isolated"}
	deferBusy      = decision{kind: ActionDefer, rule: "busy", reason: "it is in use"}
	keepCanonical  = decision{kind: ActionCanonical, rule: "canonical", reason: "it is the one installation that stays"}
	trashDuplicate = decision{kind: ActionTrash, rule: "duplicate", reason: "another installation has the same account"}
	trashLoggedOut = decision{kind: ActionTrash, rule: "logged_out", reason: "nobody is signed in"}
	trashNoBinary  = decision{kind: ActionTrash, rule: "no_binary", reason: "it has no binary, and nobody is signed in"}

	slotAndKeep = decision{
		kind: ActionSlot, rule: "credential_canonical",
		reason: "its home becomes the account's slot, and its binary stays",
	}
	slotAndTrash = decision{
		kind: ActionSlot, rule: "credential",
		reason: "its home becomes the account's slot, and the rest is trashed",
	}
	unknownCredential = decision{
		kind: ActionUnknown, rule: "unknown",
		reason: "it depends on a credential file that was not opened, or whose rules are not known",
	}
	unknownLease = decision{
		kind: ActionUnknown, rule: "busy",
		reason: "it has a launch lease on a machine whose processes cannot be seen",
	}
)

// identityOf is empty unless the login is signed in.
func identityOf(login record.Login) string {
	if login.Email == "" {
		return ""
	}
	return cmp.Or(login.AccountKey, strings.ToLower(login.Email))
}

func isLaunchable(in *record.Installation) bool {
	return in.Login.HasCredential && in.Login.Email != ""
}

// duplicatesOf returns the installations whose account another, better one has too.
func duplicatesOf(installations []*record.Installation) map[*record.Installation]bool {
	// agents-cli compares only the major, minor and patch numbers here.
	const parts = 3
	isDuplicate := map[*record.Installation]bool{}
	for _, group := range groupByAccount(installations) {
		best := slices.MaxFunc(group, func(a, b *record.Installation) int {
			return cmp.Or(
				sliceutil.FalseFirst(a.Login.AccountKey != "", b.Login.AccountKey != ""),
				compareParts(a.Release, b.Release, parts),
				compareParts(a.Label, b.Label, parts),
			)
		})
		for _, in := range group {
			isDuplicate[in] = in != best
		}
	}
	return isDuplicate
}

// groupByAccount groups the installations that can be launched. One that has only an email joins the
// account with that email, or stays out if there are several.
func groupByAccount(installations []*record.Installation) map[string][]*record.Installation {
	usable := sliceutil.Filter(installations, func(in *record.Installation) bool {
		return !in.Isolated && isLaunchable(in) && in.HasBinary
	})
	keysByEmail := map[string][]string{}
	for _, in := range usable {
		email := strings.ToLower(in.Login.Email)
		keysByEmail[email] = sliceutil.AppendNew(keysByEmail[email], in.Login.AccountKey)
	}
	groups := map[string][]*record.Installation{}
	for _, in := range usable {
		account := identityOf(in.Login)
		if keys := keysByEmail[account]; in.Login.AccountKey == "" && len(keys) > 0 {
			if len(keys) > 1 {
				continue
			}
			account = keys[0]
		}
		groups[account] = append(groups[account], in)
	}
	return groups
}

// canonicalOf returns the one installation that stays, or nil. That is the default one if it is signed
// in; else the newest that is signed in; else the newest that has a binary; else the first.
func canonicalOf(harness *record.Harness, all []*record.Installation, isDuplicate map[*record.Installation]bool) *record.Installation {
	eligible := sliceutil.Filter(all, func(in *record.Installation) bool { return !in.Isolated && !isDuplicate[in] })
	if len(eligible) == 0 {
		return nil
	}
	isDefault := func(in *record.Installation) bool { return in.Label == harness.Default && isLaunchable(in) }
	hasBinary := func(in *record.Installation) bool { return in.HasBinary }
	for _, qualifies := range []func(*record.Installation) bool{isDefault, isLaunchable, hasBinary} {
		if qualified := sliceutil.Filter(eligible, qualifies); len(qualified) > 0 {
			return slices.MaxFunc(qualified, func(a, b *record.Installation) int {
				return cmp.Or(compareVersions(a.Release, b.Release), compareVersions(a.Label, b.Label))
			})
		}
	}
	return eligible[0]
}

// decide returns the first decision that applies.
func decide(in *record.Installation, isDuplicate, isCanonical bool) decision {
	switch {
	case in.Isolated:
		return skipIsolated
	case in.Busy == nil && in.HasLease:
		return unknownLease
	case in.Busy != nil && *in.Busy:
		return deferBusy
	case isDuplicate:
		return trashDuplicate
	case isLaunchable(in) && isCanonical:
		return slotAndKeep
	case isLaunchable(in):
		return slotAndTrash
	case isCanonical:
		return keepCanonical
	case in.HasBinary:
		return trashLoggedOut
	}
	return trashNoBinary
}

// accountOf finds the account that an installation is tied to, or else the one with its identity.
// isMismatch means that the tie and the login disagree.
func accountOf(harness *record.Harness, in *record.Installation) (account record.Account, isMismatch bool) {
	identity := identityOf(in.Login)
	for _, known := range harness.Accounts {
		if known.Label == in.Label {
			return known, identity != "" && known.IdentityKey != identity
		}
		if account.ID == "" && identity != "" && known.IdentityKey == identity {
			account = known
		}
	}
	return account, false
}
