package transform

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

// sighting says that a folder was in a repository at some time.
type sighting struct {
	ledger.Window
	key, name string
	hasRemote bool
	// top is the folder that it is filed under, and main the main work tree if that is a linked one.
	top, main  string
	rootCommit string
}

type hostFolder struct{ host, folder string }

// repositories knows which repository a folder was in, from git, from scans and from what clients
// recorded. A folder's sightings hold for all below it that has none of its own.
type repositories struct {
	sightings map[hostFolder][]sighting
	// homes hold only for themselves: a repository of dotfiles does not own all below it.
	homes map[hostFolder]bool
	host  string
}

func newRepositories(d *derivation, c *curation) *repositories {
	r := &repositories{sightings: map[hostFolder][]sighting{}, homes: map[hostFolder]bool{}, host: d.options.Host}
	for i := range d.ledger.Observations {
		seen := &d.ledger.Observations[i]
		if hidden := strings.LastIndex(seen.Root, "/."); hidden > 0 && seen.RootKind == record.Live {
			r.homes[hostFolder{seen.Host, seen.Root[:hidden]}] = true
		}
	}
	for _, n := range d.nodes {
		for _, h := range n.holders {
			if h.Remote != "" && h.Cwd != "" {
				seen := newSighting(h.Remote, "", ledger.Window{cmp.Or(h.Born, h.First), h.Last})
				r.add(hostFolder{h.Host, r.likelyTop(h.Host, folderpath.Key(h.Cwd), seen.name)}, seen)
			}
		}
	}
	for i := range c.RepoObservations {
		if scan := &c.RepoObservations[i]; scan.Path != "" && repoidentity.IsScanOf(scan, c.identity(scan.IdentityID)) {
			seen := newSighting(scan.Remote, scan.Path, ledger.Window{scan.ValidFrom, scan.ValidFrom})
			if name := c.identity(scan.IdentityID).StableName; scan.Remote == "" {
				seen.key, seen.hasRemote = name, !strings.HasPrefix(name, "path:")
			}
			seen.rootCommit = repoidentity.ParseMetadata(scan.Metadata).FirstCommit
			r.add(hostFolder{r.host, folderpath.Key(scan.Path)}, seen)
		}
	}
	for _, checkout := range sliceutil.SortedBy(d.facts.Checkouts, func(a, b *record.Checkout) int { return cmp.Compare(a.Folder, b.Folder) }) {
		r.addCheckout(d.hostName(checkout.Host), checkout)
	}
	for folder, list := range r.sightings {
		r.sightings[folder] = timeline(list)
	}
	return r
}

func newSighting(remote, root string, when ledger.Window) sighting {
	key, name := repoidentity.RepositoryName(remote, root)
	return sighting{Window: when, key: key, name: name, hasRemote: remote != ""}
}

func (r *repositories) add(folder hostFolder, seen sighting) {
	seen.top = folder.folder
	r.sightings[folder] = append(r.sightings[folder], seen)
}

func (r *repositories) addCheckout(host string, checkout record.Checkout) {
	seen := newSighting(checkout.Remote, checkout.Root, ledger.Window{math.MaxInt64, math.MaxInt64})
	if checkout.RootCommit != record.UnknownCommit {
		seen.rootCommit = checkout.RootCommit
	}
	folder, top := hostFolder{host, folderpath.Key(checkout.Folder)}, hostFolder{host, folderpath.Key(checkout.Top)}
	if checkout.Top == "" {
		top, r.homes[folder] = folder, true
	} else if checkout.Top != checkout.Root {
		seen.main = checkout.Root
	}
	r.add(top, seen)
	// A client's word on a folder that git never saw counts for more than the repository around it.
	if folder != top && !checkout.IsInferred {
		if _, isRecorded := r.sightings[folder]; isRecorded || !folderpath.IsAtOrBelow(folder.folder, top.folder) {
			r.add(folder, seen)
		}
	}
}

// likelyTop guesses the top of a work tree that a client named only a folder of: clones are named
// after their repository.
func (r *repositories) likelyTop(host, folder, name string) string {
	for above := range folderpath.SelfAndAncestors(folder) {
		if r.isHome(host, above) {
			break
		}
		if strings.EqualFold(folderpath.Base(above), name) {
			return above
		}
	}
	return folder
}

// isHome also knows the homes of unusual form that sessions or dotfiles were found in.
func (r *repositories) isHome(host, key string) bool {
	return folderpath.IsHome(key) || r.homes[hostFolder{host, key}]
}

// timeline gives each moment to one sighting. The first holds for all earlier history, and each
// holds until another repository is seen. What git shows now holds since the last dated sighting.
func timeline(list []sighting) []sighting {
	slices.SortStableFunc(list, func(a, b sighting) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.key, b.key)) })
	// A repository that gets its first remote is still the same one.
	if slices.ContainsFunc(list, func(s sighting) bool { return s.hasRemote }) {
		list = slices.DeleteFunc(list, func(s sighting) bool { return !s.hasRemote })
	}
	line := list[:1]
	for _, seen := range list[1:] {
		last := &line[len(line)-1]
		if seen.key == last.key {
			last.To, last.main, last.rootCommit = max(last.To, seen.To), cmp.Or(seen.main, last.main), cmp.Or(seen.rootCommit, last.rootCommit)
			continue
		}
		if seen.From == math.MaxInt64 && last.To < math.MaxInt64 {
			seen.From = max(last.From, last.To) + 1
		}
		last.To, line = seen.From, append(line, seen)
	}
	line[0].From, line[len(line)-1].To = ledger.Always.From, ledger.Always.To
	return line
}

// at gives the repository that a folder was in, or nil, and narrows valid to the times it was.
func (r *repositories) at(host, folder string, time record.Time, valid *ledger.Window) *sighting {
	key := folderpath.Key(folder)
	for above := range folderpath.SelfAndAncestors(key) {
		line := r.sightings[hostFolder{host, above}]
		if above != key && r.isHome(host, above) {
			break
		}
		for i := range line {
			if line[i].Contains(time) {
				*valid = valid.Intersect(line[i].Window)
				return &line[i]
			}
		}
	}
	return nil
}

// isSubfolder reports whether the folder above a path is in the same repository.
func (r *repositories) isSubfolder(path, remote string) bool {
	valid := ledger.Always
	above := r.at(r.host, folderpath.Parent(folderpath.Key(path)), math.MaxInt64-1, &valid)
	return above != nil && above.key == remote
}

// worktreeOwner gives the folder whose hidden folder of work trees a path lies in, or "".
func (r *repositories) worktreeOwner(host, path string) string {
	slashed := strings.ReplaceAll(path, `\`, "/")
	end := strings.Index(slashed, "/.worktrees/")
	if hidden, _, found := strings.Cut(slashed, "/worktrees/"); end < 0 && found && strings.HasPrefix(folderpath.Base(hidden), ".") {
		end = strings.LastIndexByte(hidden, '/')
	}
	if end <= 0 || r.isHome(host, folderpath.Key(path[:end])) {
		return ""
	}
	return path[:end]
}
