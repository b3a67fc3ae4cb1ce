package transform

import (
	"cmp"
	"slices"

	"astore/transform/ledger"
	"astore/transform/sessions"
)

// restore takes over what an earlier memo has of the sessions that are clean, under their new numbers.
// Every session gets its serial. It returns the serials whose stored rows are out of date.
func (d *derivation) restore(earlier *ledger.Memo, isClean []bool) (stale []ledger.SessionNo) {
	memo := d.memo
	for no, place := range earlier.PlaceSerials {
		d.attributor.Restore(place.Serial, earlier.Dimensions[no])
	}
	// kept has the node of each clean session, by its earlier number.
	kept := make([]*sessions.Node, len(earlier.SessionMemos))
	var nextSerial ledger.SessionNo
	for no, sessionMemo := range earlier.SessionMemos {
		nextSerial = max(nextSerial, sessionMemo.Serial+1)
		n := d.nodesByID[earlier.Sessions[no].ID]
		if n == nil || !isClean[n.No] {
			stale = append(stale, sessionMemo.Serial)
			continue
		}
		kept[no] = n
		memo.SessionMemos[n.No] = sessionMemo
		memo.Sessions[n.No] = earlier.Sessions[no]
		memo.Sessions[n.No].Dimensions = earlier.PlaceSerials[earlier.Sessions[no].Dimensions].Serial
	}
	for no := range memo.SessionMemos {
		if !isClean[no] {
			memo.SessionMemos[no].Serial = nextSerial
			nextSerial++
		}
	}

	for _, visit := range earlier.Visits {
		if n := kept[visit.Session]; n != nil {
			visit.Session = n.No
			visit.Dimensions = earlier.PlaceSerials[visit.Dimensions].Serial
			memo.Visits = append(memo.Visits, visit)
		}
	}
	for _, ending := range earlier.HeldEndings {
		if n := kept[ending.Session]; n != nil {
			ending.Session = n.No
			memo.HeldEndings = append(memo.HeldEndings, ending)
		}
	}
	isStale := func(id string) bool { return d.nodesByID[id] == nil || !isClean[d.nodesByID[id].No] }
	memo.Compactions = slices.DeleteFunc(earlier.Compactions, func(c ledger.Compaction) bool { return isStale(c.SessionID) })
	memo.ClientTotals = slices.DeleteFunc(earlier.ClientTotals, func(t ledger.ClientTotal) bool { return isStale(t.SessionID) })
	return stale
}

// sortBySession puts the memo's lists in order of precedence. Each session's rows keep their order.
func sortBySession(memo *ledger.Memo, nodesByID map[string]*sessions.Node) {
	compareIDs := func(a, b string) int { return cmp.Compare(nodesByID[a].No, nodesByID[b].No) }
	slices.SortStableFunc(memo.Visits, func(a, b ledger.Visit) int { return cmp.Compare(a.Session, b.Session) })
	slices.SortStableFunc(memo.HeldEndings, func(a, b ledger.HeldEnding) int { return cmp.Compare(a.Session, b.Session) })
	slices.SortStableFunc(memo.Compactions, func(a, b ledger.Compaction) int { return compareIDs(a.SessionID, b.SessionID) })
	slices.SortStableFunc(memo.ClientTotals, func(a, b ledger.ClientTotal) int { return compareIDs(a.SessionID, b.SessionID) })
}

// numberDimensions lists the dimensions that are in use, in the order of their values, and replaces
// the memo's serials with their numbers in that list.
func numberDimensions(memo *ledger.Memo, bySerial []ledger.Dimensions) {
	references := make([]*ledger.DimensionsNo, 0, len(memo.Sessions)+len(memo.Visits))
	for i := range memo.Sessions {
		references = append(references, &memo.Sessions[i].Dimensions)
	}
	for i := range memo.Visits {
		references = append(references, &memo.Visits[i].Dimensions)
	}
	sortKeys := make([][]string, len(bySerial))
	for _, serial := range references {
		if sortKeys[*serial] == nil {
			sortKeys[*serial] = sortKey(&bySerial[*serial])
			memo.PlaceSerials = append(memo.PlaceSerials, ledger.PlaceSerial{Serial: *serial})
		}
	}
	slices.SortFunc(memo.PlaceSerials, func(a, b ledger.PlaceSerial) int {
		return slices.Compare(sortKeys[a.Serial], sortKeys[b.Serial])
	})
	numbers := make([]ledger.DimensionsNo, len(bySerial))
	for no, place := range memo.PlaceSerials {
		numbers[place.Serial] = ledger.DimensionsNo(no)
		memo.Dimensions = append(memo.Dimensions, bySerial[place.Serial])
	}
	for _, serial := range references {
		*serial = numbers[*serial]
	}
}

func sortKey(d *ledger.Dimensions) []string {
	return []string{
		d.Host, d.Folder, d.Project, d.Branch, d.Model,
		d.Tier, d.Region, d.Biller, d.Skill, d.AgentType, d.Entry, d.Effort, d.ClientVersion, d.CacheMissReason,
	}
}
