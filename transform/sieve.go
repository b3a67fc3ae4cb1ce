package transform

import (
	"cmp"
	"maps"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
)

// Sieve says what must not be in the facts, beside what their own tombstones do.
type Sieve struct {
	// Host is the name of this machine.
	Host       string
	Tombstones []record.Tombstone
	// Exclude lists folders below which no work is recorded.
	Exclude []string
	// ImportedHosts are those whose files this store does not read itself.
	ImportedHosts []string
}

// RowChange removes a row, or gives it another context.
type RowChange struct {
	record.Position
	Key     record.Key       `db:"key"`
	Context record.ContextID `db:"context_id"`
}

// RemovedRow is the Context of a row that goes.
const RemovedRow record.ContextID = -1

// Removal is what sifting took out.
type Removal struct {
	// IsEmpty means that the facts are as they were.
	IsEmpty              bool
	Events, Usage, Tools []RowChange
	// AfterRemoved are the events that got the flag of that name.
	AfterRemoved []RowChange
	// Tombstones are the sieve's new ones, and those that keep out every later copy or mention of what
	// they removed. They belong in the sidecar.
	Tombstones []record.Tombstone
	// Names are the ids and folders that are gone, in plain text.
	Names []string
	// Hosts lost something. Transcripts and Notes are the files of this machine that still have it.
	Hosts, Transcripts, Notes []string
}

// sifting is the working state of Sift.
type sifting struct {
	*derivation
	*tombstone.Graveyard
	sieve   Sieve
	removal *Removal
	plots   []tombstone.Plot
	// contexts takes in those of rows that had to be given another.
	contexts record.Numbering[record.Context]

	// verdicts has one for each session, and losses one for each observation.
	verdicts []tombstone.Cause
	losses   []loss
	// isAlive has the hashes of names that something in the store still bears.
	isAlive map[record.Key]bool
	// livingPlaces are those in which a row stays.
	livingPlaces map[ledger.DimensionsNo]bool
	// lostFolders are those in which a rule for projects or an exclusion struck.
	lostFolders map[string]lostFolder
	buried      map[string]bool
	hosts       map[string]bool
	transcripts map[string]bool
	notes       map[string]bool
}

// loss is what happened to an observation's rows.
type loss struct {
	why tombstone.Cause
	// folder is that of the first row that stays, and survivors their number.
	folder    string
	survivors int
	// isEndChanged means that the file's cursor describes a row that is gone.
	isEndChanged bool
}

type lostFolder struct {
	why    tombstone.Cause
	before record.Time
}

// Sift takes out of the facts all that tombstones and exclusions cover, with every mention of it.
// The tables of the inventory that change become new slices.
func Sift(facts *ledger.Facts, sieve Sieve) *Removal {
	fresh := tombstone.NewTombstones(facts.Tombstones, sieve.Tombstones)
	if len(facts.Tombstones)+len(fresh)+len(sieve.Exclude) == 0 {
		return &Removal{IsEmpty: true}
	}
	s := &sifting{
		derivation: &derivation{facts: facts, options: Options{Host: sieve.Host}, ledger: &ledger.Ledger{Relocations: facts.Relocations}},
		Graveyard:  tombstone.NewGraveyard(slices.Concat(facts.Tombstones, fresh), sieve.Exclude),
		sieve:      sieve, removal: &Removal{IsEmpty: true, Tombstones: fresh},
		isAlive: map[record.Key]bool{}, livingPlaces: map[ledger.DimensionsNo]bool{}, lostFolders: map[string]lostFolder{}, buried: map[string]bool{},
		hosts: map[string]bool{}, transcripts: map[string]bool{}, notes: map[string]bool{},
	}
	s.contexts.Restore(slices.Clip(facts.Contexts))
	events := s.arrangeSessions()
	s.findFamilies()

	s.judgeSessions()
	s.siftRows(events)
	s.siftSessions()
	s.siftNotes()
	s.siftFiles()
	s.siftContexts()

	r := s.removal
	if r.Tombstones = append(r.Tombstones, s.Dug(tombstone.Forgotten)...); len(s.Rows.Dug[tombstone.Excluded])+len(s.Names.Dug[tombstone.Excluded]) > 0 {
		facts.Tombstones, r.IsEmpty = slices.Concat(facts.Tombstones, s.Dug(tombstone.Excluded)), false
	}
	r.Names = slices.DeleteFunc(slices.Sorted(maps.Keys(s.buried)), func(name string) bool { return !s.isGone(tombstone.NameHashes, name) })
	r.Hosts, r.Transcripts, r.Notes = slices.Sorted(maps.Keys(s.hosts)), slices.Sorted(maps.Keys(s.transcripts)), slices.Sorted(maps.Keys(s.notes))
	return r
}

// judgeSessions finds the sessions that go whole: those with a tombstone, and their sub-agents. One
// that was never read has only its folder and time to go by.
func (s *sifting) judgeSessions() {
	s.verdicts = make([]tombstone.Cause, len(s.nodes))
	hasTombstone := func(id string) bool { return s.Sessions[tombstone.HashName(tombstone.SessionHashes, id)] }
	for no, n := range s.nodes {
		isSubagent := n.lineage.Relation == record.Subagent
		switch {
		case hasTombstone(n.id), isSubagent && hasTombstone(sessionID(n.provider, n.lineage.Parent)),
			isSubagent && len(n.parents) > 0 && len(n.parents[0].holders) > 0 && s.verdicts[n.parents[0].no] == tombstone.Forgotten:
			s.verdicts[no] = tombstone.Forgotten
		case len(n.holders) == 0 && n.born != 0 && n.born < s.Before:
			s.verdicts[no] = tombstone.Forgotten
		case len(n.holders) == 0:
			s.verdicts[no] = s.judgePlace(s.places.at(s.sieve.Host, record.Context{Cwd: n.cwd}, n.born).no, n.born)
		}
	}
}

// judgePlace says whether work in a place at a time goes, and notes the folder if so.
func (s *sifting) judgePlace(no ledger.DimensionsNo, time record.Time) tombstone.Cause {
	for int(no) >= len(s.plots) {
		s.plots = append(s.plots, s.PlotOf(&s.places.list[len(s.plots)]))
	}
	why := s.plots[no].CauseAt(time)
	if folder := s.places.list[no].Folder; why != tombstone.Kept && folder != "" && s.lostFolders[folder].why < why {
		s.lostFolders[folder] = lostFolder{why, s.plots[no].Before}
	}
	return why
}

// buryFolders gives tombstones to the lost folders in which no row is left. They keep the project
// out also where nothing says any more which project a folder was of.
func (s *sifting) buryFolders() {
	byTime := map[record.Time][]record.Key{}
	for folder, lost := range s.lostFolders {
		if s.isAlive[tombstone.HashName(tombstone.NameHashes, folder)] {
			continue
		}
		s.bury(lost.why, folder)
		if hash := tombstone.HashName(tombstone.ProjectHashes, folder); lost.why == tombstone.Forgotten && s.Projects[hash] < lost.before {
			byTime[lost.before] = append(byTime[lost.before], hash)
		}
	}
	for _, before := range slices.SortedFunc(maps.Keys(byTime), cmp.Compare) {
		s.removal.Tombstones = append(s.removal.Tombstones, record.NewTombstones(record.ProjectTombstone, before, byTime[before])...)
	}
}

func (s *sifting) bury(why tombstone.Cause, names ...string) {
	for _, name := range names {
		if name != "" && name != "." {
			s.Names.Add(tombstone.HashName(tombstone.NameHashes, name), why)
			s.buried[name] = true
		}
	}
}

// isGone reports whether a name has a tombstone, and nothing in the store bears it now.
func (s *sifting) isGone(domain record.Key, name string) bool {
	return s.causeOf(domain, name) != tombstone.Kept
}

func (s *sifting) causeOf(domain record.Key, name string) tombstone.Cause {
	if hash := tombstone.HashName(domain, name); name != "" && !s.isAlive[hash] {
		return s.Names.Causes[hash]
	}
	return tombstone.Kept
}
