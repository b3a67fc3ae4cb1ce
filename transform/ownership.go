package transform

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"astore/extract/record"
)

// layout lists the rows of one table by observation, each observation's in file order.
type layout struct {
	// rows holds indexes into the table, and starts where each holder's part of it begins.
	rows   []int32
	starts []int32
}

func (l *layout) of(h *holder) []int32 { return l.rows[l.starts[h.index]:l.starts[h.index+1]] }

// holderCache spares a map look-up for each row: neighbouring rows nearly always share a holder.
type holderCache struct {
	all  map[record.Key]*holder
	key  record.Key
	last *holder
}

func (c *holderCache) of(observation record.Key) *holder {
	if c.key != observation {
		c.key, c.last = observation, c.all[observation]
	}
	return c.last
}

// layOut sorts a table by counting, which is linear.
func (d *derivation) layOut(count int, position func(row int32) *record.Position) layout {
	holders := holderCache{all: d.holders}
	l := layout{starts: make([]int32, len(d.ledger.Observations)+2)}
	for row := range int32(count) {
		if h := holders.of(position(row).Observation); h != nil {
			l.starts[h.index+2]++
		}
	}
	for i := 1; i < len(l.starts); i++ {
		l.starts[i] += l.starts[i-1]
	}
	l.rows = make([]int32, l.starts[len(l.starts)-1])
	for row := range int32(count) {
		if h := holders.of(position(row).Observation); h != nil {
			l.rows[l.starts[h.index+1]] = row
			l.starts[h.index+1]++
		}
	}
	inFileOrder := func(a, b int32) int {
		first, second := position(a), position(b)
		if first.Pass != second.Pass {
			return cmp.Compare(first.Pass, second.Pass)
		}
		return cmp.Compare(first.Row, second.Row)
	}
	for i := range d.ledger.Observations {
		if part := l.rows[l.starts[i]:l.starts[i+1]]; !slices.IsSortedFunc(part, inFileOrder) {
			slices.SortStableFunc(part, inFileOrder)
		}
	}
	return l
}

// claim is one row's claim to a key.
type claim struct {
	key record.Key
	// rank is lower for the better claim. Among equals, the first session in order wins.
	rank int64
}

const worstRank = math.MaxInt64

// rankOf puts rows in time order, then those without a time, then those known to be re-stamped.
func rankOf(time record.Time, flags record.Flags) int64 {
	if flags&record.Restamped != 0 {
		return worstRank
	}
	return int64(cmp.Or(time, worstRank-1))
}

// ownership says, for each row of a table, which row owns its key. The other two are filled in at
// the owning rows.
type ownership struct {
	owner []int32
	// isHeld means that some file still has the key.
	isHeld []bool
	// host is the first by name of the hosts that have the key.
	host []uint16
}

// owners counts the distinct keys.
func (o ownership) owners() (count int) {
	for row, owner := range o.owner {
		if int(owner) == row {
			count++
		}
	}
	return count
}

// settle finds the earliest holder of every key.
func (d *derivation) settle(l layout, count int, position func(int32) *record.Position, claimOf func(*node, int32) claim) ownership {
	o := ownership{make([]int32, count), make([]bool, count), make([]uint16, count)}
	// Keys are hashes already, so open addressing on their low bits beats a map in time and memory.
	type slot struct {
		check uint32
		// first is the first row with the key, plus 1.
		first int32
	}
	slots := make([]slot, 1<<bits.Len(uint(count+count/4)))
	mask, holders := uint64(len(slots)-1), holderCache{all: d.holders}
	claimAt := func(row int32) claim { return claimOf(holders.of(position(row).Observation).node, row) }
	d.eachRow(l, func(h *holder, row int32) {
		mine := claimOf(h.node, row)
		at, check := uint64(mine.key)&mask, uint32(uint64(mine.key)>>32)
		for slots[at].first != 0 && (slots[at].check != check || claimAt(slots[at].first-1).key != mine.key) {
			at = (at + 1) & mask
		}
		if slots[at].first == 0 {
			slots[at], o.owner[row], o.host[row] = slot{check, row + 1}, row, uint16(h.host)
			return
		}
		// Until all are seen, later rows point at the first, and only the first at the best.
		first := slots[at].first - 1
		o.owner[row], o.host[row] = ^first, uint16(h.host)
		if mine.rank < claimAt(o.owner[first]).rank {
			o.owner[first] = row
		}
	})
	d.eachRow(l, func(h *holder, row int32) {
		if o.owner[row] < 0 {
			o.owner[row] = o.owner[^o.owner[row]]
		}
		owner := o.owner[row]
		o.isHeld[owner] = o.isHeld[owner] || h.holds(*position(row))
		o.host[owner] = min(o.host[owner], uint16(h.host))
	})
	return o
}

// eachRow visits a table's rows session by session, in order of precedence.
func (d *derivation) eachRow(l layout, visit func(*holder, int32)) {
	for _, n := range d.nodes {
		for _, h := range n.holders {
			for _, row := range l.of(h) {
				visit(h, row)
			}
		}
	}
}
