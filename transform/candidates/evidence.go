package candidates

import (
	"fmt"
	"time"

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
	m.score += score
	m.evidence = append(m.evidence, evidence)
}

// The points that each kind of evidence adds. Those for names are in similarity.
const (
	sameRemotePoints   = 100
	recordedMovePoints = 100
	sameCommitPoints   = 80
	// A fork, or a project made from a template, has the same root commit and a life of its own.
	sameCommitOtherRemotePoints = 35
	sessionMovePoints           = 35
	sameFolderPoints            = 25
	continuityPoints            = 20
	sameParentPoints            = 10
)

// match weighs the evidence that two projects are one.
func (m *matcher) match(a, b *features) match {
	a, b = inOrderOfUse(a, b)
	found := match{a: a, b: b}
	isConcurrent := a.wasUsedAlongside(b)
	if remote := firstShared(a.remotes, b.remotes); remote != "" {
		found.add(sameRemotePoints, "same remote: "+remote)
	}
	if evidence := m.repoMoves[pairOf(a, b)]; evidence != "" {
		found.add(recordedMovePoints, evidence)
	}
	if commit := firstShared(a.commits, b.commits); commit != "" {
		if !a.hasOtherRemote(b) {
			found.add(sameCommitPoints, fmt.Sprintf("same root commit: %.12s", commit))
		} else if !isConcurrent {
			found.add(sameCommitOtherRemotePoints, fmt.Sprintf("same root commit, but another remote: %.12s", commit))
		}
	}
	if evidence := m.sessionMoves[pairOf(a, b)]; evidence != "" && !a.hasOtherRemote(b) {
		found.add(sessionMovePoints, evidence)
	}
	if folder := firstShared(a.topKeys, b.topKeys); folder != "" && !isConcurrent && !isGenericFolder(folder) {
		found.add(sameFolderPoints, "one followed the other in the same folder: "+folder)
	}
	found.addNameSimilarity()
	if found.score > 0 && !isConcurrent {
		found.addCircumstances()
	}
	return found
}

// addCircumstances adds what only supports other evidence: a shared parent, and a short pause.
func (m *match) addCircumstances() {
	if parent := m.a.sharedParent(m.b); parent != "" {
		m.add(sameParentPoints, "same parent directory: "+parent)
	}
	pause := time.Duration(m.b.first-m.a.last) * time.Millisecond
	if m.a.first != 0 && pause <= maxPause {
		m.add(continuityPoints, fmt.Sprintf("temporal continuity: %s until %.10s, then %s from %.10s",
			m.a.label(), m.a.last, m.b.label(), m.b.first))
	}
}

// addNameSimilarity adds the most similar pair of names. Names alone do not count for projects that
// seem unlike, nor for a part of another project, unless the two are siblings.
func (m *match) addNameSimilarity() {
	if m.score == 0 {
		mayBeModule := (m.a.isPart || m.b.isPart) && m.a.sharedParent(m.b) == ""
		if mayBeModule || m.a.seemsUnlike(m.b) {
			return
		}
	}
	names := m.a.names
	otherNames := m.b.names
	// Between different repositories, only their own names count and not those of their folders.
	if m.a.hasOtherRemote(m.b) {
		names = []folderName{m.a.name}
		otherNames = []folderName{m.b.name}
	}
	var best int
	var evidence string
	for _, name := range names {
		for _, other := range otherNames {
			if score, how := name.similarity(other); score > best {
				best = score
				evidence = how + ": " + name.text + " ↔ " + other.text
			}
		}
	}
	if best > 0 {
		m.add(best, evidence)
	}
}
