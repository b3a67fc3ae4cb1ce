package threads

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// transcripts knows how the file ends that each session would be resumed from, and who has that ending.
type transcripts struct {
	memos  []ledger.SessionMemo
	isHeld map[ledger.HeldEnding]bool
}

func newTranscripts(memo *ledger.Memo) transcripts {
	t := transcripts{memos: memo.SessionMemos, isHeld: make(map[ledger.HeldEnding]bool, len(memo.HeldEndings))}
	for _, ending := range memo.HeldEndings {
		t.isHeld[ending] = true
	}
	return t
}

// supersedes reports whether a link's target goes on from where its source stopped, so that resuming
// the target leaves nothing behind.
func (t transcripts) supersedes(link *sessions.Link, relation ledger.ThreadRelation) bool {
	isSideline := link.Type == record.Branched || relation == ledger.Delegation || relation == ledger.ContextJump
	if isSideline || link.To.IsSubagent() {
		return false
	}
	source := &t.memos[link.From.No]
	if source.LastMessage == 0 || t.isHeld[ledger.HeldEnding{Session: link.To.No, Message: source.LastMessage}] {
		return true
	}
	// A fork or a moved copy that lacks the last message has not taken over.
	isCurated := link.Overlay != 0
	isFork := link.Type == record.Fork || isCurated && relation == ledger.ThreadFork
	isCopy := (link.Type == record.Moved || link.Type == record.RepoMove) && !isCurated && link.To.WasRead()
	if isFork || isCopy {
		return false
	}
	// Other links copy no rows, or none that were read, so only the times can tell.
	return source.LastMessageTime <= cmp.Or(link.Time, link.To.Born)
}
