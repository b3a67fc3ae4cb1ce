package ownership

import (
	"iter"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// Table is an index of one table of rows: the rows of each observation, and the owner of each row.
// A row is an index into the facts' slice.
type Table struct {
	files    *observationList
	size     int
	position func(row int32) *record.Position
	claim    func(n *sessions.Node, row int32) claim

	// rows[starts[i]:starts[i+1]] are the rows of the i-th observation of files, in file order.
	rows, starts []int32

	// owner has, for each row, the row that owns its key. isHeld and host are set at owners only.
	owner  []int32
	isHeld []bool
	host   []uint16
	// keyCount is the number of distinct keys, and so of owners.
	keyCount int
	// contested has the keys that two records have by chance (siblings.go).
	contested map[record.Key]bool

	// lastObservation and lastIndex spare a map look-up, as neighbouring rows share an observation.
	lastObservation record.Key
	lastIndex       int
}

func newTable(files *observationList, size int, position func(int32) *record.Position) *Table {
	return &Table{files: files, size: size, position: position, lastIndex: files.indexOf(0)}
}

// All yields each row with its observation, session by session in order of precedence.
func (t *Table) All() iter.Seq2[*sessions.Observation, int32] {
	return func(yield func(*sessions.Observation, int32) bool) {
		for i, observation := range t.files.list {
			for _, row := range t.rows[t.starts[i]:t.starts[i+1]] {
				if !yield(observation, row) {
					return
				}
			}
		}
	}
}

// RowsOf returns the rows of an observation in file order. The caller must not change them.
func (t *Table) RowsOf(observation *sessions.Observation) []int32 {
	return t.rowsOfKey(observation.Key)
}

func (t *Table) rowsOfKey(observation record.Key) []int32 {
	i := t.files.indexOf(observation)
	return t.rows[t.starts[i]:t.starts[i+1]]
}

// RowsOfSession returns the rows of all observations of a session. The caller must not change them.
func (t *Table) RowsOfSession(n *sessions.Node) []int32 {
	if !n.WasRead() {
		return nil
	}
	first := t.files.indexOf(n.Observations[0].Key)
	return t.rows[t.starts[first]:t.starts[first+len(n.Observations)]]
}

// Owner returns the row that owns a row's key.
func (t *Table) Owner(row int32) int32 { return t.owner[row] }

// IsOwner reports whether a row is the copy that counts.
func (t *Table) IsOwner(row int32) bool { return t.owner[row] == row }

// IsHeld reports, for an owner, whether any file still has a copy of it.
func (t *Table) IsHeld(owner int32) bool { return t.isHeld[owner] }

// Key returns the key that a row of a session claims.
func (t *Table) Key(n *sessions.Node, row int32) record.Key { return t.claim(n, row).key }

// IsContested reports whether another record would claim a key if its owner were gone, without being a copy.
func (t *Table) IsContested(key record.Key) bool { return t.contested[key] }

// hostOf returns, for an owner, the first by name of the hosts that have a copy of it.
func (t *Table) hostOf(owner int32) string { return t.files.hosts[t.host[owner]] }

func (t *Table) sessionOf(row int32) *sessions.Node {
	return t.files.list[t.observationIndex(row)].Node
}

// observationIndex returns the index in files of a row's observation, or -1.
func (t *Table) observationIndex(row int32) int {
	if key := t.position(row).Observation; key != t.lastObservation {
		t.lastObservation = key
		t.lastIndex = t.files.indexOf(key)
	}
	return t.lastIndex
}

// groupByObservation fills rows and starts with a counting sort, which takes linear time.
func (t *Table) groupByObservation() {
	count := len(t.files.list)
	t.starts = make([]int32, count+1)
	for row := range int32(t.size) {
		if i := t.observationIndex(row); i >= 0 {
			t.starts[i+1]++
		}
	}
	for i := range count {
		t.starts[i+1] += t.starts[i]
	}
	t.rows = make([]int32, t.starts[count])
	next := slices.Clone(t.starts)
	for row := range int32(t.size) {
		if i := t.observationIndex(row); i >= 0 {
			t.rows[next[i]] = row
			next[i]++
		}
	}
	inFileOrder := func(a, b int32) int { return ledger.ComparePositions(t.position(a), t.position(b)) }
	for i := range count {
		if rows := t.rows[t.starts[i]:t.starts[i+1]]; !slices.IsSortedFunc(rows, inFileOrder) {
			slices.SortStableFunc(rows, inFileOrder)
		}
	}
}

// observationList has the observations of a set of sessions, in order of precedence.
type observationList struct {
	list    []*sessions.Observation
	indexes map[record.Key]int
	// hosts are the names of their machines, sorted.
	hosts []string
}

func newObservationList(nodes []*sessions.Node) *observationList {
	l := &observationList{indexes: make(map[record.Key]int, len(nodes))}
	for _, n := range nodes {
		for _, observation := range n.Observations {
			l.indexes[observation.Key] = len(l.list)
			l.list = append(l.list, observation)
			l.hosts = sliceutil.InsertSorted(l.hosts, observation.Host)
		}
	}
	return l
}

// indexOf returns -1 for an observation that is not in the list.
func (l *observationList) indexOf(observation record.Key) int {
	if i, isListed := l.indexes[observation]; isListed {
		return i
	}
	return -1
}
