package omp

import (
	"bytes"

	"astore/extract/internal/claude"
	"astore/extract/internal/pi"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// --from-claude and --from-codex copy another client's history into a new session. The row that says
// so comes last, and a branch can leave it out, so each copied row is recognised by itself.

// adjustImported keeps an imported row from counting beside its original.
func adjustImported(entry *pi.Entry, event *pi.Event) {
	// The client's own ids are 8 hex digits.
	hasImportedID := bytes.HasPrefix(entry.ID, []byte("claude-")) || bytes.HasPrefix(entry.ID, []byte("codex-"))
	if hasImportedID {
		event.Flags = event.Flags&record.Message | record.Passive
		event.SkipsCalls = true
	}
	// Claude Code has one time for a reply. A request that oh-my-pi made ends later than it began.
	isCopiedReply := hasImportedID || entry.MessageTime == entry.Time
	isFromAnthropic := bytes.HasPrefix(entry.ResponseID, []byte("msg_")) && source.IsUniqueID(entry.ResponseID)
	switch {
	case event.UsageKey != 0 && isCopiedReply && isFromAnthropic:
		// Each block of the reply repeats its whole usage. Under Claude Code's key it counts once.
		event.UsageKey = claude.ResponseKey(entry.ResponseID)
	case hasImportedID:
		event.UsageKey = 0 // A gateway's id cannot be matched with the original's.
	}
}
