package candidates

import (
	"fmt"
	"time"

	"astore/transform/folderpath"
	"astore/transform/ledger"
)

// The least scores of each confidence. A name alone is at most low, and only what git or a
// recorded move shows can be high.
const (
	lowScore    = 45
	mediumScore = 55
	highScore   = 80
)

func confidenceOfScore(score int) string {
	switch {
	case score >= highScore:
		return ledger.High
	case score >= mediumScore:
		return ledger.Medium
	}
	return ledger.Low
}

// maxPause is the longest time between two folders' use that still looks like going on with the work.
const maxPause = 45 * 24 * time.Hour

// match is the evidence that two projects are one.
type match struct {
	a, b     *features
	score    int
	evidence []string
}

func (m *match) add(score int, evidence string) {
	m.score, m.evidence = m.score+score, append(m.evidence, evidence)
}

func (m *matcher) match(a, b *features) match {
	a, b = inOrderOfUse(a, b)
	found, isBeside := match{a: a, b: b}, a.wasBeside(b)
	if remote := firstShared(a.remotes, b.remotes); remote != "" {
		found.add(100, "same remote: "+remote)
	}
	if how := m.repoMoves[pairOf(a, b)]; how != "" {
		found.add(100, how)
	}
	// A fork, or a project made from a template, has the same root commit and a life of its own.
	if commit := firstShared(a.commits, b.commits); commit != "" && !a.hasOtherRemote(b) {
		found.add(80, fmt.Sprintf("same root commit: %.12s", commit))
	} else if commit != "" && !isBeside {
		found.add(35, fmt.Sprintf("same root commit, but another remote: %.12s", commit))
	}
	if how := m.sessionMoves[pairOf(a, b)]; how != "" && !a.hasOtherRemote(b) {
		found.add(35, how)
	}
	found.addLikeness(isBeside)
	if found.score == 0 {
		return found
	}
	if parent := a.sharedParent(b); parent != "" && !isBeside {
		found.add(10, "same parent directory: "+parent)
	}
	if pause := time.Duration(b.first-a.last) * time.Millisecond; !isBeside && a.first != 0 && pause <= maxPause {
		found.add(20, fmt.Sprintf("temporal continuity: %s until %.10s, then %s from %.10s", a.label(), a.last, b.label(), b.first))
	}
	return found
}

// addLikeness weighs the names. They count only beside other evidence for siblings that were in use
// side by side, and for repositories with different remotes.
func (m *match) addLikeness(isBeside bool) {
	a, b := m.a, m.b
	if folder := firstShared(a.topKeys, b.topKeys); folder != "" && !isBeside && !parseFolderName(folderpath.Base(folder)).isGeneric {
		m.add(25, "one followed the other in the same folder: "+folder)
	}
	names, otherNames := a.names, b.names
	if a.hasOtherRemote(b) {
		names, otherNames = []folderName{a.name}, []folderName{b.name}
	}
	if m.score == 0 && (a.seemsUnlike(b) || (a.isPart || b.isPart) && a.sharedParent(b) == "") {
		return
	}
	best, evidence := 0, ""
	for _, name := range names {
		for _, other := range otherNames {
			if score, how := name.likeness(other); score > best {
				best, evidence = score, how+": "+name.text+" ↔ "+other.text
			}
		}
	}
	if best > 0 {
		m.add(best, evidence)
	}
}
