package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
)

// fate is what becomes of an event, and so of the usage and tool records of its row.
type fate struct {
	why tombstone.Cause
	// isCopy means that only this copy goes, and the key lives on in another file.
	isCopy  bool
	context record.ContextID
	folder  string
}

// siftRows removes rows. The owner of a key decides for all its copies, so a fork loses what it
// inherited from a forgotten session, and forgetting a fork leaves its source alone.
func (s *sifting) siftRows(events layout) {
	moments := s.facts.Events
	owners := s.settle(events, len(moments), s.eventPosition, func(_ *node, row int32) claim {
		return claim{moments[row].Key, rankOf(moments[row].Time, moments[row].Flags)}
	})
	causes, placeOf := s.judgeEvents(events, owners)
	s.buryFolders()

	s.losses = make([]loss, len(s.ledger.Observations))
	fates := map[record.Position]fate{}
	isFolderGone := make([]bool, len(s.facts.Contexts))
	for id, context := range s.facts.Contexts {
		isFolderGone[id] = s.isGone(tombstone.NameHashes, context.Cwd)
	}
	for _, n := range s.nodes {
		copiesGo := s.judgeCopies(n, events, owners, causes)
		for _, h := range n.holders {
			lost := &s.losses[h.index]
			for _, row := range events.of(h) {
				moment, owner := &moments[row], owners.owner[row]
				f := fate{why: max(causes[owner], copiesGo), isCopy: causes[owner] == tombstone.Kept, context: RemovedRow}
				if f.why == tombstone.Kept {
					f.folder = s.places.list[placeOf[owner]].Folder
					lost.folder, lost.survivors = cmp.Or(lost.folder, f.folder), lost.survivors+1
					if lost.isEndChanged = isFolderGone[moment.Context]; !lost.isEndChanged {
						continue
					}
					f.context = s.inFolder(moment.Context, f.folder)
				}
				lost.why, lost.isEndChanged, fates[moment.Position] = max(lost.why, f.why), true, f
				s.removal.Events = append(s.removal.Events, RowChange{moment.Position, moment.Key, f.context})
				moment.Context = f.context
			}
		}
	}
	s.markHoles(events)
	s.facts.Events = slices.DeleteFunc(moments, func(m record.EventHeader) bool { return m.Context == RemovedRow })
	s.siftUsage(fates)
	s.siftTools(fates)
	s.removal.IsEmpty = len(s.removal.Events)+len(s.removal.Usage)+len(s.removal.Tools) == 0
}

// markHoles keeps the time of removed rows from falling to the row that comes after them.
func (s *sifting) markHoles(events layout) {
	var holeIn *holder
	s.eachRow(events, func(h *holder, row int32) {
		switch moment := &s.facts.Events[row]; {
		case !hasOwnTime(moment):
		case moment.Context == RemovedRow:
			holeIn = h
		case holeIn == h:
			moment.Flags, holeIn = moment.Flags|record.AfterRemoved, nil
			s.removal.AfterRemoved = append(s.removal.AfterRemoved, RowChange{moment.Position, moment.Key, moment.Context})
		}
	})
}

// judgeEvents gives, at each owning row, whether its key goes and where it was written.
func (s *sifting) judgeEvents(events layout, owners ownership) ([]tombstone.Cause, []ledger.DimensionsNo) {
	causes, placeOf := make([]tombstone.Cause, len(s.facts.Events)), make([]ledger.DimensionsNo, len(s.facts.Events))
	lastAlive := ledger.DimensionsNo(-1)
	for _, n := range s.nodes {
		for _, h := range n.holders {
			// A row without a time takes that of the row before it.
			time, isImported := cmp.Or(h.First, h.Born, h.Modified), slices.Contains(s.sieve.ImportedHosts, h.file.Host)
			for _, row := range events.of(h) {
				moment := &s.facts.Events[row]
				time = cmp.Or(moment.Time, time)
				place := s.places.credit(n, uint16(h.host), moment.Context, time).Dimensions
				why := s.judgePlace(place, time)
				if owners.owner[row] != row {
					continue
				}
				// An exclusion can be taken back, so it leaves alone what could not be read again.
				if why == tombstone.Excluded && !owners.isHeld[row] && !isImported {
					why = tombstone.Kept
				}
				if time < s.Before {
					why = tombstone.Forgotten
				}
				causes[row], placeOf[row] = max(why, s.verdicts[n.no], s.Rows.Causes[moment.Key]), place
				if causes[row] != tombstone.Kept {
					s.Rows.Add(moment.Key, causes[row])
				} else if place != lastAlive {
					s.isAlive[tombstone.HashName(tombstone.NameHashes, s.places.list[place].Folder)], s.livingPlaces[place], lastAlive = true, true, place
				}
			}
			s.judgePlace(s.places.at(h.Host, record.Context{Cwd: h.Cwd}, time).no, time)
		}
	}
	return causes, placeOf
}

// judgeCopies says whether a session goes together with the copies that it holds: it does when it
// was struck and has no row of its own left.
func (s *sifting) judgeCopies(n *node, events layout, owners ownership, causes []tombstone.Cause) tombstone.Cause {
	why := s.verdicts[n.no]
	for _, h := range n.holders {
		why = max(why, s.causeOf(tombstone.NameHashes, h.Cwd))
		for _, row := range events.of(h) {
			owner := owners.owner[row]
			if owner == row && causes[row] == tombstone.Kept {
				return tombstone.Kept
			}
			why = max(why, causes[owner])
		}
	}
	return why
}

func (s *sifting) inFolder(id record.ContextID, folder string) record.ContextID {
	return record.ContextID(s.contexts.Number(record.Context{Cwd: folder, Model: s.facts.Contexts[id].Model}))
}

// attached is a usage or tool record, as sifting sees it.
type attached struct {
	position *record.Position
	context  *record.ContextID
	key      record.Key
}

func (s *sifting) siftUsage(fates map[record.Position]fate) {
	records := s.facts.Usage
	s.removal.Usage = s.siftAttached(fates, len(records), func(row int32) attached {
		return attached{&records[row].Position, &records[row].Context, records[row].Key}
	}, func(n *node, row int32) claim {
		if records[row].FamilyKey {
			return claim{n.family.WithInt(int64(records[row].Key)), usageRank(&records[row])}
		}
		return claim{records[row].Key, usageRank(&records[row])}
	})
	s.facts.Usage = slices.DeleteFunc(records, func(u record.Usage) bool { return u.Context == RemovedRow })
}

func (s *sifting) siftTools(fates map[record.Position]fate) {
	records := s.facts.Tools
	s.removal.Tools = s.siftAttached(fates, len(records), func(row int32) attached {
		return attached{&records[row].Position, &records[row].Context, records[row].Key}
	}, func(_ *node, row int32) claim {
		if records[row].IsResult() {
			return claim{records[row].Key, worstRank}
		}
		return claim{records[row].Key, rankOf(records[row].Time, 0)}
	})
	s.facts.Tools = slices.DeleteFunc(records, func(t record.ToolUse) bool { return t.Context == RemovedRow })
}

// siftAttached lets records share the fate of their row. They have owners of their own: a response
// can be copied into a row with a new key.
func (s *sifting) siftAttached(fates map[record.Position]fate, count int, at func(int32) attached, claimOf func(*node, int32) claim) (changes []RowChange) {
	position := func(row int32) *record.Position { return at(row).position }
	rows := s.layOut(count, position)
	if len(fates) > 0 {
		owners := s.settle(rows, count, position, claimOf)
		s.eachRow(rows, func(h *holder, row int32) {
			if f := fates[*position(row)]; owners.owner[row] == row && !f.isCopy {
				s.Rows.Add(claimOf(h.node, row).key, f.why)
			}
		})
	}
	s.eachRow(rows, func(h *holder, row int32) {
		r := at(row)
		f, isChanged := fates[*r.position]
		switch {
		case f.why != tombstone.Kept || s.Rows.Causes[claimOf(h.node, row).key] != tombstone.Kept:
			*r.context = RemovedRow
		case isChanged:
			*r.context = s.inFolder(*r.context, f.folder)
		default:
			return
		}
		changes = append(changes, RowChange{*r.position, r.key, *r.context})
	})
	return changes
}

// siftContexts blanks the contexts that no row has any more, so that the others keep their numbers,
// and drops what was seen of their folders.
func (s *sifting) siftContexts() {
	if s.removal.IsEmpty {
		return
	}
	all := s.contexts.Values()
	contexts, end := make([]record.Context, len(all)), 0
	use := func(id record.ContextID) { contexts[id], end = all[id], max(end, int(id)+1) }
	for i := range s.facts.Events {
		use(s.facts.Events[i].Context)
	}
	for i := range s.facts.Usage {
		use(s.facts.Usage[i].Context)
	}
	for i := range s.facts.Tools {
		use(s.facts.Tools[i].Context)
	}
	isUsed := map[string]bool{}
	for id := range all {
		isUsed[all[id].Cwd] = isUsed[all[id].Cwd] || contexts[id] == all[id]
	}
	s.facts.Contexts = contexts[:end]
	s.facts.Checkouts = slices.DeleteFunc(slices.Clone(s.facts.Checkouts), func(c record.Checkout) bool {
		used, isKnown := isUsed[c.Folder]
		return isKnown && !used && !s.isAlive[tombstone.HashName(tombstone.NameHashes, c.Folder)] || s.isGone(tombstone.NameHashes, c.Folder)
	})
}
