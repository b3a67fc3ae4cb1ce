package forensic

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// The statuses of a bucket.
const (
	ExternalImport = "external-import"
	OtherMachine   = "other-machine"
	ActiveExact    = "active-exact"
	ActiveViaCwd   = "active-via-cwd"
	MovedCandidate = "moved-or-renamed-candidate"
	Missing        = "missing-unclassified"
	Ambiguous      = "decode-ambiguous"
)

// Bucket is a folder in which a client keeps the sessions of one cwd.
type Bucket struct {
	Root, Name string
	Files      []*ledger.Observation
	// Cwds are those that its files name, and Own those of them that give the bucket's name.
	Cwds, Own []string
	// Exists says which of Cwds are on this machine.
	Exists map[string]bool
	// ManifestCwds and Labels are what manifests and overlays say of it.
	ManifestCwds, Labels []string
	// MovedTo are existing folders that its sessions were moved to; Namesakes are checkouts with its folder's name.
	MovedTo, Namesakes []string
	Earliest, Latest   record.Time

	Status, Confidence, Reason string
}

// Disk is what the buckets are checked against.
type Disk struct {
	// Host is this machine's name.
	Host      string
	IsBucket  func(name string) bool
	BucketOf  func(cwd string) string
	Exists    func(path string) bool
	Checkouts []string
}

// Buckets describes the buckets that still hold files, the live ones first.
func Buckets(l *ledger.Ledger, disk Disk) []*Bucket {
	byPlace := map[[2]string]*Bucket{}
	for i := range l.Observations {
		seen := &l.Observations[i]
		dir := filepath.Dir(seen.Path)
		if !seen.Present || !disk.IsBucket(filepath.Base(dir)) {
			continue
		}
		place := [2]string{seen.Host, dir}
		byPlace[place] = cmp.Or(byPlace[place], &Bucket{Root: filepath.Dir(dir), Name: filepath.Base(dir), Exists: map[string]bool{}})
		bucket := byPlace[place]
		bucket.Files, bucket.Cwds = append(bucket.Files, seen), append(bucket.Cwds, seen.Cwd)
		start := cmp.Or(seen.Born, seen.First)
		bucket.Earliest, bucket.Latest = record.Earliest(bucket.Earliest, start), max(bucket.Latest, start)
	}
	buckets, notes := slices.Collect(maps.Values(byPlace)), newBucketNotes(l, disk)
	for _, bucket := range buckets {
		bucket.describe(notes, disk)
		bucket.Status, bucket.Confidence, bucket.Reason = bucket.judge(disk.Host)
	}
	slices.SortFunc(buckets, func(a, b *Bucket) int {
		return cmp.Or(cmp.Compare(b.Files[0].RootKind, a.Files[0].RootKind), cmp.Compare(a.Root, b.Root), cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Files[0].Host, b.Files[0].Host))
	})
	return buckets
}

// bucketNotes index the manifests by bucket name, labels by observation or folder, and checkouts by name.
type bucketNotes struct{ cwds, movedTo, labels, checkouts map[string][]string }

func newBucketNotes(l *ledger.Ledger, disk Disk) bucketNotes {
	n := bucketNotes{map[string][]string{}, map[string][]string{}, map[string][]string{}, map[string][]string{}}
	add := func(to map[string][]string, key, value string) { to[key] = append(to[key], value) }
	for _, move := range l.Moves() {
		add(n.cwds, filepath.Dir(move.SourceRef), move.FromCwd)
		add(n.cwds, filepath.Dir(move.DestinationRef), move.ToCwd)
		add(n.movedTo, filepath.Dir(move.SourceRef), move.ToCwd)
	}
	for _, label := range l.Labels {
		if label.Type == ledger.RootLabel || label.Type == ledger.FolderLabel {
			add(n.labels, label.ObservationID, label.Value)
		}
	}
	for _, alias := range l.FolderAliases() {
		add(n.labels, alias.Folder, alias.Label)
	}
	for _, checkout := range disk.Checkouts {
		add(n.checkouts, filepath.Base(checkout), checkout)
	}
	return n
}

// distinct sorts names, and drops repeats and empty ones.
func distinct(names []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })
}

func (b *Bucket) describe(notes bucketNotes, disk Disk) {
	exists := func(path string) bool {
		return b.Files[0].Host == disk.Host && filepath.IsAbs(path) && disk.Exists(path)
	}
	b.Cwds, b.ManifestCwds = distinct(b.Cwds), distinct(notes.cwds[b.Name])
	for _, cwd := range b.Cwds {
		if b.Exists[cwd] = exists(cwd); disk.BucketOf(cwd) == b.Name {
			b.Own = append(b.Own, cwd)
		}
		b.Labels, b.Namesakes = append(b.Labels, notes.labels[cwd]...), append(b.Namesakes, notes.checkouts[filepath.Base(cwd)]...)
	}
	for _, file := range b.Files {
		b.Labels = append(b.Labels, notes.labels[file.ID]...)
	}
	b.Labels = distinct(b.Labels)
	b.Namesakes = slices.DeleteFunc(distinct(b.Namesakes), func(path string) bool { return slices.Contains(b.Cwds, path) })
	b.MovedTo = slices.DeleteFunc(distinct(notes.movedTo[b.Name]), func(path string) bool { return !exists(path) })
}

// Folder is the cwd that the bucket stands for, if its files tell: an existing one, or the only one.
func (b *Bucket) Folder() string {
	if at := slices.IndexFunc(b.Own, func(cwd string) bool { return b.Exists[cwd] }); at >= 0 {
		return b.Own[at]
	}
	if len(b.Own) == 1 {
		return b.Own[0]
	}
	return ""
}

func (b *Bucket) judge(host string) (status, confidence, reason string) {
	existing := slices.IndexFunc(b.Cwds, func(cwd string) bool { return b.Exists[cwd] })
	switch {
	case b.Files[0].RootKind != record.Live:
		return ExternalImport, ledger.High, "session root is outside the live sessions"
	case b.Files[0].Host != host:
		return OtherMachine, ledger.High, "its folders are on " + b.Files[0].Host
	case b.Exists[b.Folder()]:
		return ActiveExact, ledger.High, "the folder that gave the bucket its name exists"
	case existing >= 0:
		return ActiveViaCwd, ledger.High, "session row cwd exists: " + b.Cwds[existing]
	case len(b.MovedTo) > 0:
		return MovedCandidate, ledger.High, "a manifest moved its sessions to " + b.MovedTo[0]
	case len(b.Namesakes) > 0:
		return MovedCandidate, ledger.Medium, "a repository of the same name exists: " + b.Namesakes[0]
	case len(b.Cwds) != 1:
		return Ambiguous, ledger.Low, "its files name no folder, or several that do not exist"
	}
	return Missing, ledger.Low, "its folder does not exist"
}
