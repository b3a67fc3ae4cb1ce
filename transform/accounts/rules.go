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
	ruledIsolated     = decision{ActionSkip, "isolated", "it is isolated"}
	ruledBusy         = decision{ActionDefer, "busy", "it is in use"}
	ruledDuplicate    = decision{ActionTrash, "duplicate", "another installation has the same account"}
	ruledKeptSlot     = decision{ActionSlot, "credential_canonical", "its home becomes the account's slot, and its binary stays"}
	ruledSlot         = decision{ActionSlot, "credential", "its home becomes the account's slot, and the rest is trashed"}
	ruledCanonical    = decision{ActionCanonical, "canonical", "it is the one installation that stays"}
	ruledLoggedOut    = decision{ActionTrash, "logged_out", "nobody is signed in"}
	ruledNoBinary     = decision{ActionTrash, "no_binary", "it has no binary, and nobody is signed in"}
	ruledBySecret     = decision{ActionUnknown, "unknown", "it depends on a credential file that was not opened, or whose rules are not known"}
	ruledByOtherHosts = decision{ActionUnknown, "busy", "it has a launch lease on a machine whose processes cannot be seen"}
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

// duplicatesOf finds the installations whose account another, better one has too.
func duplicatesOf(installations []*record.Installation) map[*record.Installation]bool {
	candidates := slices.DeleteFunc(slices.Clone(installations), func(in *record.Installation) bool {
		return in.Isolated || !isLaunchable(in) || !in.HasBinary
	})
	keysByEmail := map[string][]string{}
	for _, in := range candidates {
		if email, key := strings.ToLower(in.Login.Email), in.Login.AccountKey; key != "" && !slices.Contains(keysByEmail[email], key) {
			keysByEmail[email] = append(keysByEmail[email], key)
		}
	}
	groups := map[string][]*record.Installation{}
	for _, in := range candidates {
		group := identityOf(in.Login)
		if keys := keysByEmail[group]; in.Login.AccountKey == "" && len(keys) > 1 {
			continue
		} else if in.Login.AccountKey == "" && len(keys) == 1 {
			group = keys[0]
		}
		groups[group] = append(groups[group], in)
	}
	isDuplicate := map[*record.Installation]bool{}
	for _, group := range groups {
		const parts = 3
		keeper := slices.MaxFunc(group, func(a, b *record.Installation) int {
			return cmp.Or(sliceutil.FalseFirst(a.Login.AccountKey != "", b.Login.AccountKey != ""),
				compareParts(a.Release, b.Release, parts), compareParts(a.Label, b.Label, parts))
		})
		for _, in := range group {
			isDuplicate[in] = in != keeper
		}
	}
	return isDuplicate
}

// canonicalOf picks the one installation that stays, or nil.
func canonicalOf(installations []*record.Installation, isDuplicate map[*record.Installation]bool, defaultLabel string) *record.Installation {
	eligible := slices.DeleteFunc(slices.Clone(installations), func(in *record.Installation) bool { return in.Isolated || isDuplicate[in] })
	for _, qualifies := range []func(*record.Installation) bool{
		func(in *record.Installation) bool { return in.Label == defaultLabel && isLaunchable(in) },
		isLaunchable,
		func(in *record.Installation) bool { return in.HasBinary },
	} {
		if qualified := slices.DeleteFunc(slices.Clone(eligible), func(in *record.Installation) bool { return !qualifies(in) }); len(qualified) > 0 {
			return slices.MaxFunc(qualified, func(a, b *record.Installation) int {
				return cmp.Or(compareVersions(a.Release, b.Release), compareVersions(a.Label, b.Label))
			})
		}
	}
	if len(eligible) > 0 {
		return eligible[0]
	}
	return nil
}

// rule returns the first ruling that applies.
func rule(in *record.Installation, isDuplicate, isCanonical bool) decision {
	switch {
	case in.Isolated:
		return ruledIsolated
	case in.Busy == nil && in.HasLease:
		return ruledByOtherHosts
	case in.Busy != nil && *in.Busy:
		return ruledBusy
	case isDuplicate:
		return ruledDuplicate
	case isLaunchable(in) && isCanonical:
		return ruledKeptSlot
	case isLaunchable(in):
		return ruledSlot
	case isCanonical:
		return ruledCanonical
	case in.HasBinary:
		return ruledLoggedOut
	}
	return ruledNoBinary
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
