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

func newSuspect(no int, project *Project) *suspect {
	s := &suspect{Project: project, no: no, tops: project.tops()}
	for _, use := range project.History {
		s.first, s.last = record.Earliest(s.first, use.First), max(s.last, use.Last)
		s.commits, s.workTrees = appendNew(s.commits, use.RootCommit), appendNew(s.workTrees, use.Top)
		if remoteOf(use.Repository) != "" {
			s.remotes = appendNew(s.remotes, use.Repository)
		}
	}
	var texts []string
	for _, top := range s.tops {
		s.topKeys = append(s.topKeys, FolderKey(top))
		if !isHome(FolderKey(top)) {
			texts = appendNew(texts, baseName(top))
		}
	}
	for _, remote := range s.remotes {
		texts = appendNew(texts, baseName(remote))
	}
	// Work trees that were made for one task each add nothing but time.
	for _, text := range texts[max(0, len(texts)-maxNamesakes):] {
		s.name = parseFolderName(text)
		s.names = append(s.names, s.name)
	}
	return s
}

// tops lists the folders that hold all of a project's, the earliest first.
func (p *Project) tops() []string {
	if p.Kind == FolderProject {
		return []string{p.Key}
	}
	var folders []string
	isListed := map[string]bool{}
	for _, use := range p.History {
		folder := use.Folder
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
