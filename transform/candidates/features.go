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

// features is a project with all that it is compared by.
type features struct {
	*ledger.Project
	no int
	// tops are its folders that lie in no other of them, and topKeys their folder keys.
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

// newFeatures describes a project. claimed has the keys of the folders that the sidecar gives to it.
func newFeatures(no int, project *ledger.Project, claimed []string) *features {
	p := &features{Project: project, no: no, tops: topFolders(project, claimed)}
	for _, top := range p.tops {
		p.topKeys = append(p.topKeys, folderpath.Key(top))
	}
	for _, use := range project.History {
		p.first = record.Earliest(p.first, use.First)
		p.last = max(p.last, use.Last)
		if use.Top != "" {
			p.addWorkTree(use, claimed)
		}
	}
	for _, text := range p.nameTexts() {
		p.name = parseFolderName(text)
		p.names = append(p.names, p.name)
	}
	return p
}

func (p *features) addWorkTree(use ledger.FolderUse, claimed []string) {
	p.workTrees = append(p.workTrees, use.Top)
	// A project that was curated as a part of a work tree is not that repository.
	part := nearestAbove(use.Folder, claimed)
	if part != "" && !folderpath.IsAtOrBelow(folderpath.Key(use.Top), part) {
		return
	}
	p.commits = sliceutil.AppendNew(p.commits, use.RootCommit)
	if repoidentity.RemoteOf(use.Repository) != "" {
		p.remotes = sliceutil.AppendNew(p.remotes, use.Repository)
	}
}

// nameTexts returns the names of the project's top folders, and then those of its remotes.
func (p *features) nameTexts() (texts []string) {
	for i, top := range p.tops {
		// A project may have hundreds of work trees, made for one task each. The first and the latest will do.
		isRecent := i >= len(p.tops)-maxNamesakes
		if (i == 0 || isRecent) && !folderpath.IsHome(p.topKeys[i]) {
			texts = sliceutil.AppendNew(texts, folderpath.Base(top))
		}
	}
	for _, remote := range p.remotes {
		texts = sliceutil.AppendNew(texts, folderpath.Base(remote))
	}
	return texts
}

func (p *features) isCurated() bool { return p.Kind == ledger.IdentityProject }

// topFolders returns the folders that hold all of a project's, the earliest first.
func topFolders(p *ledger.Project, claimed []string) []string {
	if p.Kind == ledger.FolderProject {
		return []string{p.Key}
	}
	var folders []string
	isListed := map[string]bool{}
	for _, use := range p.History {
		folder := cmp.Or(nearestAbove(use.Folder, claimed), use.Folder)
		if p.Kind == ledger.RepositoryProject {
			folder = cmp.Or(use.Top, folder)
		}
		if key := folderpath.Key(folder); !isListed[key] {
			isListed[key] = true
			folders = append(folders, folder)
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

// nearestAbove returns the nearest of some folder keys at or above a folder, or "".
func nearestAbove(folder string, keys []string) string {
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

// sharedParent returns a folder that holds a top folder of each, as it was written, or "".
func (p *features) sharedParent(other *features) string {
	for i, key := range p.topKeys {
		for _, otherKey := range other.topKeys {
			if otherKey != key && folderpath.Parent(otherKey) == folderpath.Parent(key) {
				top := strings.TrimRight(p.tops[i], `/\`)
				return cmp.Or(folderpath.Dir(top), p.tops[i][:1])
			}
		}
	}
	return ""
}

// maxHandover is how long an old folder may still be visited after the new one came into use.
const maxHandover = 3 * 24 * time.Hour

// wasUsedAlongside reports whether both were in use at one time, for more than a handover.
func (p *features) wasUsedAlongside(other *features) bool {
	early, late := inOrderOfUse(p, other)
	overlap := early.last - late.first
	if early.first == 0 || overlap <= 0 {
		return false
	}
	// For short-lived projects, a handover is at most a fifth of the shorter life.
	shorterLife := min(early.last-early.first, late.last-late.first)
	handover := min(shorterLife/5, record.Time(maxHandover.Milliseconds()))
	return late.last <= early.last || overlap > handover
}

func inOrderOfUse(a, b *features) (early, late *features) {
	if cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.no, b.no)) <= 0 {
		return a, b
	}
	return b, a
}

func (p *features) hasOtherRemote(other *features) bool {
	return len(p.remotes) > 0 && len(other.remotes) > 0 && firstShared(p.remotes, other.remotes) == ""
}

// seemsUnlike reports whether only hard evidence can join two projects: they have different remotes,
// or are siblings that were in use side by side.
func (p *features) seemsUnlike(other *features) bool {
	return p.hasOtherRemote(other) || p.wasUsedAlongside(other) && p.sharedParent(other) != ""
}

// label is a short name for sentences.
func (p *features) label() string {
	if p.Kind == ledger.FolderProject {
		return p.Key
	}
	return strings.TrimPrefix(p.Key, "path:")
}
