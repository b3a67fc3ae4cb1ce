package projects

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
	"astore/transform/sessions"
)

// now is the time of what git shows at present. It sorts after every recorded time.
const now record.Time = math.MaxInt64

// repoObservation says that a folder was in a repository for some time.
type repoObservation struct {
	when ledger.Window
	// key and name are the repository's stable name and its short one.
	key, name string
	hasRemote bool
	// top is the folder that the observation is filed under.
	top string
	// mainWorktree is set if top is a linked work tree.
	mainWorktree string
	rootCommit   string
	// replacedAt is when git showed another repository in the folder, if it did.
	replacedAt record.Time
}

func newRepoObservation(remote, root string, when ledger.Window) repoObservation {
	key, name := repoidentity.RepositoryName(remote, root)
	return repoObservation{when: when, key: key, name: name, hasRemote: remote != ""}
}

// repositories knows which repository a folder was in: from what clients recorded, from scans, and
// from git. A folder's observations hold for all below it that has none of its own.
type repositories struct {
	localHost string
	byFolder  map[hostFolder][]repoObservation
	// homes are the home directories that sessions or dotfiles were found in. Their observations hold
	// only for themselves, because a repository of dotfiles does not own all below it.
	homes map[hostFolder]bool
	// byName lists the repositories of each short name, in lower case. It is filed like a folder.
	byName map[hostFolder][]*repoObservation
}

func newRepositories(graph *sessions.Graph, identities *repoidentity.Sidecar, checkouts []record.Checkout) *repositories {
	r := &repositories{localHost: graph.Host, byFolder: map[hostFolder][]repoObservation{}, homes: map[hostFolder]bool{}}
	for i := range graph.Observations {
		// A client keeps its sessions in a hidden folder of the home.
		seen := &graph.Observations[i]
		if hidden := strings.LastIndex(seen.Root, "/."); hidden > 0 && seen.RootKind == record.Live {
			r.homes[hostFolder{seen.Host, seen.Root[:hidden]}] = true
		}
	}
	for _, n := range graph.Nodes {
		for _, observation := range n.Observations {
			r.addRecordedRemote(observation.Observation)
		}
	}
	for i := range identities.RepoObservations {
		line := &identities.RepoObservations[i]
		if identity := identities.ByID(line.IdentityID); line.Path != "" && repoidentity.IsScanOf(line, identity) {
			r.addScan(line, identity)
		}
	}
	byFolder := func(a, b *record.Checkout) int { return cmp.Compare(a.Folder, b.Folder) }
	for _, checkout := range sliceutil.SortedBy(checkouts, byFolder) {
		r.addCheckout(checkout)
	}
	for folder, observations := range r.byFolder {
		r.byFolder[folder] = coverAllTime(observations)
	}
	r.indexNames()
	return r
}

func (r *repositories) add(folder hostFolder, seen repoObservation) {
	seen.top = folder.folder
	r.byFolder[folder] = append(r.byFolder[folder], seen)
}

// addRecordedRemote adds the remote that a client wrote into a session, if it did.
func (r *repositories) addRecordedRemote(session *ledger.Observation) {
	if session.Remote == "" || session.Cwd == "" {
		return
	}
	when := ledger.Window{From: cmp.Or(session.Born, session.First), To: session.Last}
	seen := newRepoObservation(session.Remote, "", when)
	top := r.likelyTop(session.Host, folderpath.Key(session.Cwd), seen.name)
	r.add(hostFolder{session.Host, top}, seen)
}

// likelyTop guesses the top of the work tree that a folder is in: clones are named after their repository.
func (r *repositories) likelyTop(host, folder, repositoryName string) string {
	for above := range folderpath.SelfAndAncestors(folder) {
		if r.isHome(host, above) {
			break
		}
		if strings.EqualFold(folderpath.Base(above), repositoryName) {
			return above
		}
	}
	return folder
}

func (r *repositories) addScan(line *ledger.RepoObservation, identity *ledger.RepoIdentity) {
	seen := newRepoObservation(line.Remote, line.Path, ledger.Window{From: line.ValidFrom, To: line.ValidFrom})
	if line.Remote == "" {
		seen.key = identity.StableName
		seen.hasRemote = !repoidentity.IsPathName(identity.StableName)
	}
	seen.rootCommit = repoidentity.ParseMetadata(line.Metadata).FirstCommit
	r.add(hostFolder{r.localHost, folderpath.Key(line.Path)}, seen)
}

func (r *repositories) addCheckout(checkout record.Checkout) {
	seen := newRepoObservation(checkout.Remote, checkout.Root, ledger.Window{From: now, To: now})
	if checkout.ReplacedAt != 0 {
		seen.replacedAt = checkout.ReplacedAt
		seen.when = ledger.Window{From: checkout.ReplacedAt - 1, To: checkout.ReplacedAt - 1}
	}
	if checkout.RootCommit != record.UnknownCommit {
		seen.rootCommit = checkout.RootCommit
	}
	host := cmp.Or(checkout.Host, r.localHost)
	folder := hostFolder{host, folderpath.Key(checkout.Folder)}
	if checkout.Top == "" {
		r.homes[folder] = true
		r.add(folder, seen)
		return
	}
	if checkout.Top != checkout.Root {
		seen.mainWorktree = checkout.Root
	}
	top := hostFolder{host, folderpath.Key(checkout.Top)}
	r.add(top, seen)

	// If git never saw the folder itself, what a client recorded for it outweighs the repository around it.
	if folder == top || checkout.IsInferred {
		return
	}
	// The top's observations do not reach a folder that has its own, or that is linked from outside.
	if len(r.byFolder[folder]) > 0 || !folderpath.IsAtOrBelow(folder.folder, top.folder) {
		r.add(folder, seen)
	}
}

// coverAllTime turns a folder's observations into consecutive windows without gaps. The first holds
// for all earlier history, and each holds until another repository is seen. What git shows now holds
// since the last dated observation.
func coverAllTime(observations []repoObservation) []repoObservation {
	slices.SortStableFunc(observations, func(a, b repoObservation) int {
		return cmp.Or(cmp.Compare(a.when.From, b.when.From), cmp.Compare(a.key, b.key))
	})
	observations = withoutEarlierSelves(observations)
	windows := []repoObservation{observations[0]}
	for _, seen := range observations[1:] {
		last := sliceutil.Last(windows)
		if seen.key == last.key {
			last.when.To = max(last.when.To, seen.when.To)
			last.mainWorktree = cmp.Or(seen.mainWorktree, last.mainWorktree)
			last.rootCommit = cmp.Or(seen.rootCommit, last.rootCommit)
			last.replacedAt = seen.replacedAt
			continue
		}
		if last.replacedAt != 0 {
			seen.when.From = min(seen.when.From, last.replacedAt)
		} else if seen.when.From == now && last.when.To < now {
			seen.when.From = max(last.when.From, last.when.To) + 1
		}
		last.when.To = seen.when.From
		windows = append(windows, seen)
	}
	windows[0].when.From = ledger.Always.From
	sliceutil.Last(windows).when.To = ledger.Always.To
	return windows
}

// withoutEarlierSelves drops the observations without a remote, if others have one: a repository that
// gets its first remote is still the same one. Those on either side of a replacement stay.
func withoutEarlierSelves(observations []repoObservation) []repoObservation {
	if !slices.ContainsFunc(observations, func(seen repoObservation) bool { return seen.hasRemote }) {
		return observations
	}
	var kept []repoObservation
	for i, seen := range observations {
		isSuccessor := i > 0 && observations[i-1].replacedAt != 0 && i == len(observations)-1
		if seen.hasRemote || seen.replacedAt != 0 || isSuccessor {
			kept = append(kept, seen)
		}
	}
	return kept
}

// of returns the repository that a folder was in at a time, or nil.
func (r *repositories) of(host, folder string, at *instant) *repoObservation {
	key := folderpath.Key(folder)
	for above := range folderpath.SelfAndAncestors(key) {
		if above != key && r.isHome(host, above) {
			break
		}
		windows := r.byFolder[hostFolder{host, above}]
		for i := range windows {
			if at.isIn(windows[i].when) {
				return &windows[i]
			}
		}
	}
	return nil
}

func (r *repositories) isHome(host, key string) bool {
	return folderpath.IsHome(key) || r.homes[hostFolder{host, key}]
}

// isSubfolder reports whether the folder above a path on this machine is in a clone of a remote.
func (r *repositories) isSubfolder(path, remoteKey string) bool {
	above := r.of(r.localHost, folderpath.Parent(folderpath.Key(path)), &instant{time: now - 1})
	return above != nil && above.key == remoteKey
}
