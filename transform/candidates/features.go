package candidates

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

// features is a project, with what candidates are found by.
type features struct {
	*ledger.Project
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

// newFeatures takes the FolderKeys that the sidecar gives to the project.
func newFeatures(no int, project *ledger.Project, claimed []string) *features {
	s := &features{Project: project, no: no, tops: tops(project, claimed)}
	for _, use := range project.History {
		s.first, s.last = record.Earliest(s.first, use.First), max(s.last, use.Last)
		if use.Top == "" {
			continue
		}
		s.workTrees = append(s.workTrees, use.Top)
		// A project that was curated as a part of a work tree is not that repository.
		if part := longestAbove(use.Folder, claimed); part != "" && !folderpath.IsAtOrBelow(folderpath.Key(use.Top), part) {
			continue
		}
		if s.commits = sliceutil.AppendNew(s.commits, use.RootCommit); repoidentity.RemoteOf(use.Repository) != "" {
			s.remotes = sliceutil.AppendNew(s.remotes, use.Repository)
		}
	}
	var texts []string
	for i, top := range s.tops {
		// Hundreds of work trees, made for one task each, add nothing but time.
		if s.topKeys = append(s.topKeys, folderpath.Key(top)); !folderpath.IsHome(s.topKeys[i]) && (i == 0 || i >= len(s.tops)-maxNamesakes) {
			texts = sliceutil.AppendNew(texts, folderpath.Base(top))
		}
	}
	for _, remote := range s.remotes {
		texts = sliceutil.AppendNew(texts, folderpath.Base(remote))
	}
	for _, text := range texts {
		s.name = parseFolderName(text)
		s.names = append(s.names, s.name)
	}
	return s
}

// tops lists the folders that hold all of a project's, the earliest first.
func tops(p *ledger.Project, claimed []string) []string {
	if p.Kind == ledger.FolderProject {
		return []string{p.Key}
	}
	var folders []string
	isListed := map[string]bool{}
	for _, use := range p.History {
		folder := cmp.Or(longestAbove(use.Folder, claimed), use.Folder)
		if p.Kind == ledger.RepositoryProject {
			folder = cmp.Or(use.Top, folder)
		}
		if key := folderpath.Key(folder); !isListed[key] {
			isListed[key], folders = true, append(folders, folder)
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		for above := range folderpath.SelfAndAncestors(folderpath.Parent(folderpath.Key(folder))) {
			if isListed[above] {
				return true
			}
		}
		return false
	})
}

// longestAbove returns the nearest of some FolderKeys at or above a folder, or "".
func longestAbove(folder string, keys []string) string {
	for above := range folderpath.SelfAndAncestors(folderpath.Key(folder)) {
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

// sharedParent returns a folder that holds a top of each, or "".
func (s *features) sharedParent(other *features) string {
	for i, key := range s.topKeys {
		if slices.ContainsFunc(other.topKeys, func(sibling string) bool {
			return sibling != key && folderpath.Parent(sibling) == folderpath.Parent(key)
		}) {
			top := strings.TrimRight(s.tops[i], `/\`)
			return top[:max(1, strings.LastIndexAny(top, `/\`))]
		}
	}
	return ""
}

// maxHandover is how long an old folder may still be visited after the new one came into use.
const maxHandover = 3 * 24 * time.Hour

// wasBeside reports whether both were in use at one time, for more than a handover.
func (s *features) wasBeside(other *features) bool {
	early, late := inOrderOfUse(s, other)
	overlap := early.last - late.first
	if early.first == 0 || overlap <= 0 {
		return false
	}
	shorter := min(early.last-early.first, late.last-late.first)
	return late.last <= early.last || overlap > min(shorter/5, record.Time(maxHandover.Milliseconds()))
}

func inOrderOfUse(a, b *features) (early, late *features) {
	if cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.no, b.no)) <= 0 {
		return a, b
	}
	return b, a
}

func (s *features) hasOtherRemote(other *features) bool {
	return len(s.remotes) > 0 && len(other.remotes) > 0 && firstShared(s.remotes, other.remotes) == ""
}

// seemsUnlike holds for two that only hard evidence can join.
func (s *features) seemsUnlike(other *features) bool {
	return s.hasOtherRemote(other) || s.wasBeside(other) && s.sharedParent(other) != ""
}

// label is a short name for sentences.
func (s *features) label() string {
	if s.Kind == ledger.FolderProject {
		return s.Key
	}
	return strings.TrimPrefix(s.Key, "path:")
}
