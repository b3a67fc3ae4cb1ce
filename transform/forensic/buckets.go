package forensic

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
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
	Exists    func(path string) bool
	Checkouts []string
}

// Buckets describes the buckets that still hold files, the live ones first.
func Buckets(l *ledger.Ledger, disk Disk) []*Bucket {
	type hostDir struct{ host, dir string }
	byDir := map[hostDir]*Bucket{}
	for i := range l.Observations {
		seen := &l.Observations[i]
		dir := filepath.Dir(seen.Path)
		if !seen.Present || !disk.IsBucket(filepath.Base(dir)) {
			continue
		}
		key := hostDir{host: seen.Host, dir: dir}
		if byDir[key] == nil {
			byDir[key] = &Bucket{Root: filepath.Dir(dir), Name: filepath.Base(dir), Exists: map[string]bool{}}
		}
		byDir[key].add(seen)
	}
	buckets := slices.Collect(maps.Values(byDir))
	hints := newHints(l, disk)
	for _, bucket := range buckets {
		bucket.describe(hints, disk)
		bucket.Status, bucket.Confidence, bucket.Reason = bucket.judge(disk.Host)
	}
	slices.SortFunc(buckets, func(a, b *Bucket) int {
		return cmp.Or(
			// Backwards by name, the kinds of root are live, backup, archive.
			cmp.Compare(b.Files[0].RootKind, a.Files[0].RootKind),
			cmp.Compare(a.Root, b.Root),
			cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Files[0].Host, b.Files[0].Host),
		)
	})
	return buckets
}

func (b *Bucket) add(file *ledger.Observation) {
	b.Files = append(b.Files, file)
	b.Cwds = append(b.Cwds, file.Cwd)
	start := cmp.Or(file.Born, file.First)
	b.Earliest = record.Earliest(b.Earliest, start)
	b.Latest = max(b.Latest, start)
}

// multimap has a list of values for each key.
type multimap map[string][]string

func (m multimap) add(key, value string) { m[key] = append(m[key], value) }

// bucketHints are what can tell where the folder of a bucket went.
type bucketHints struct {
	// cwds and movedTo come from the manifests, and are keyed by the bucket's name.
	cwds, movedTo multimap
	// labels are keyed by an observation's id or by a folder, and checkouts by their last name.
	labels, checkouts multimap
}

func newHints(l *ledger.Ledger, disk Disk) bucketHints {
	h := bucketHints{cwds: multimap{}, movedTo: multimap{}, labels: multimap{}, checkouts: multimap{}}
	for _, move := range l.Moves() {
		h.cwds.add(filepath.Dir(move.SourceRef), move.FromCwd)
		h.cwds.add(filepath.Dir(move.DestinationRef), move.ToCwd)
		h.movedTo.add(filepath.Dir(move.SourceRef), move.ToCwd)
	}
	for _, label := range l.Labels {
		if label.Type == ledger.RootLabel || label.Type == ledger.FolderLabel {
			h.labels.add(label.ObservationID, label.Value)
		}
	}
	for _, alias := range l.FolderAliases() {
		h.labels.add(alias.Folder, alias.Label)
	}
	for _, checkout := range disk.Checkouts {
		h.checkouts.add(filepath.Base(checkout), checkout)
	}
	return h
}

// distinct returns the names sorted, without repeats and empty ones.
func distinct(names []string) []string {
	sorted := slices.Compact(slices.Sorted(slices.Values(names)))
	return slices.DeleteFunc(sorted, func(name string) bool { return name == "" })
}

func (b *Bucket) describe(hints bucketHints, disk Disk) {
	exists := func(path string) bool {
		return b.Files[0].Host == disk.Host && filepath.IsAbs(path) && disk.Exists(path)
	}
	b.Cwds = distinct(b.Cwds)
	for _, cwd := range b.Cwds {
		b.Exists[cwd] = exists(cwd)
		if record.BucketOf(cwd) == b.Name {
			b.Own = append(b.Own, cwd)
		}
		b.Labels = append(b.Labels, hints.labels[cwd]...)
		b.Namesakes = append(b.Namesakes, hints.checkouts[filepath.Base(cwd)]...)
	}
	for _, file := range b.Files {
		b.Labels = append(b.Labels, hints.labels[file.ID]...)
	}
	b.Labels = distinct(b.Labels)
	b.Namesakes = slices.DeleteFunc(distinct(b.Namesakes), func(path string) bool { return slices.Contains(b.Cwds, path) })
	b.ManifestCwds = distinct(hints.cwds[b.Name])
	b.MovedTo = sliceutil.Filter(distinct(hints.movedTo[b.Name]), exists)
}

// Folder returns the cwd that the bucket is named after, if its files tell: an existing one, or the only one.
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
