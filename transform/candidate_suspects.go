package transform

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
)

// suspect is a project, with what candidates are found by.
type suspect struct {
	*Project
	no int
	// tops are its folders that lie in no other of them, and topKeys their FolderKeys.
	tops, topKeys []string
	// name is that of its repository or its last top folder; names has those of all its tops too.
	name  folderName
	names []folderName
	// workTrees are the tops of the work trees that it was in, which it need not own.
	workTrees        []string
	remotes, commits []string
	first, last      record.Time
	// isPart marks a folder inside another project, where any name may be that of a mere module.
	isPart bool
}

// newSuspect takes the FolderKeys that the sidecar gives to the project.
func newSuspect(no int, project *Project, claimed []string) *suspect {
	s := &suspect{Project: project, no: no, tops: project.tops(claimed)}
	for _, use := range project.History {
		s.first, s.last = record.Earliest(s.first, use.First), max(s.last, use.Last)
		if use.Top == "" {
			continue
		}
		s.workTrees = append(s.workTrees, use.Top)
		// A project that was curated as a part of a work tree is not that repository.
		if part := longestAbove(use.Folder, claimed); part != "" && !isAtOrBelow(FolderKey(use.Top), part) {
			continue
		}
		if s.commits = appendNew(s.commits, use.RootCommit); remoteOf(use.Repository) != "" {
			s.remotes = appendNew(s.remotes, use.Repository)
		}
	}
	var texts []string
	for i, top := range s.tops {
		// Hundreds of work trees, made for one task each, add nothing but time.
		if s.topKeys = append(s.topKeys, FolderKey(top)); !isHome(s.topKeys[i]) && (i == 0 || i >= len(s.tops)-maxNamesakes) {
			texts = appendNew(texts, baseName(top))
		}
	}
	for _, remote := range s.remotes {
		texts = appendNew(texts, baseName(remote))
	}
	for _, text := range texts {
		s.name = parseFolderName(text)
		s.names = append(s.names, s.name)
	}
	return s
}

// tops lists the folders that hold all of a project's, the earliest first.
func (p *Project) tops(claimed []string) []string {
	if p.Kind == FolderProject {
		return []string{p.Key}
	}
	var folders []string
	isListed := map[string]bool{}
	for _, use := range p.History {
		folder := cmp.Or(longestAbove(use.Folder, claimed), use.Folder)
		if p.Kind == RepositoryProject {
			folder = cmp.Or(use.Top, folder)
		}
		if key := FolderKey(folder); !isListed[key] {
			isListed[key], folders = true, append(folders, folder)
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		for above := range lineOf(parentOf(FolderKey(folder))) {
			if isListed[above] {
				return true
			}
		}
		return false
	})
}

// longestAbove gives the nearest of some FolderKeys at or above a folder, or "".
func longestAbove(folder string, keys []string) string {
	for above := range lineOf(FolderKey(folder)) {
		if slices.Contains(keys, above) {
			return above
		}
	}
	return ""
}

func firstShared(a, b []string) string {
	for _, item := range a {
		if slices.Contains(b, item) {
			return item
		}
	}
	return ""
}

// sharedParent gives a folder that holds a top of each, or "".
func (s *suspect) sharedParent(other *suspect) string {
	for i, key := range s.topKeys {
		if slices.ContainsFunc(other.topKeys, func(sibling string) bool { return sibling != key && parentOf(sibling) == parentOf(key) }) {
			top := strings.TrimRight(s.tops[i], `/\`)
			return top[:max(1, strings.LastIndexAny(top, `/\`))]
		}
	}
	return ""
}

// maxHandover is how long an old folder may still be visited after the new one came into use.
const maxHandover = 3 * 24 * time.Hour

// wasBeside reports whether both were in use at one time, for more than a handover.
func (s *suspect) wasBeside(other *suspect) bool {
	early, late := inOrderOfUse(s, other)
	overlap := early.last - late.first
	if early.first == 0 || overlap <= 0 {
		return false
	}
	shorter := min(early.last-early.first, late.last-late.first)
	return late.last <= early.last || overlap > min(shorter/5, record.Time(maxHandover.Milliseconds()))
}

func inOrderOfUse(a, b *suspect) (early, late *suspect) {
	if cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.no, b.no)) <= 0 {
		return a, b
	}
	return b, a
}

func (s *suspect) hasOtherRemote(other *suspect) bool {
	return len(s.remotes) > 0 && len(other.remotes) > 0 && firstShared(s.remotes, other.remotes) == ""
}

// seemsUnlike holds for two that only hard evidence can join.
func (s *suspect) seemsUnlike(other *suspect) bool {
	return s.hasOtherRemote(other) || s.wasBeside(other) && s.sharedParent(other) != ""
}

// label is a short name for sentences.
func (s *suspect) label() string {
	if s.Kind == FolderProject {
		return s.Key
	}
	return strings.TrimPrefix(s.Key, "path:")
}
