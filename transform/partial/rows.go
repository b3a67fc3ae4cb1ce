package partial

import (
	"cmp"
	"iter"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/ownership"
	"astore/transform/sessions"
)

// header is what the rows of all tables have.
type header struct {
	position *record.Position
	context  *record.ContextID
	time     record.Time
}

// judgedRow is a row of the facts, with the place of its key's owner.
type judgedRow struct {
	place
	observation *sessions.Observation
	index       int32
}

// judge yields the rows of a table, each observation's in file order.
func (s *selector) judge(table *ownership.Table, headerAt func(row int32) header) iter.Seq[judgedRow] {
	placeOf := map[int32]ledger.DimensionsNo{}
	for observation, row := range table.All() {
		if table.IsOwner(row) {
			h := headerAt(row)
			placeOf[row] = s.places.attributor.Attribute(observation.Node, observation.Host, *h.context, h.time).Dimensions
		}
	}
	return func(yield func(judgedRow) bool) {
		for observation, row := range table.All() {
			if !yield(judgedRow{place: s.places.at(placeOf[table.Owner(row)]), observation: observation, index: row}) {
				return
			}
		}
	}
}

// export gives the copy of a chosen row the observation and the context that it has in the export.
func (s *selector) export(row judgedRow, copied header) {
	context := s.Facts.Contexts[*copied.context]
	context.Cwd = row.folder
	// The row that named the session's model may stay behind. A fork may run on its parent's.
	if n := row.observation.Node; n.Lineage.Relation != record.Fork {
		context.Model = cmp.Or(context.Model, n.Model)
	}
	if s.selection.NoPaths {
		context.Branch = ""
		context.Model = withoutPath(context.Model) // A local model can be named by its file.
	}
	*copied.context = record.ContextID(s.contexts.Number(context))
	copied.position.Observation = s.hashed(row.observation.Key)

	s.firstFolders[row.observation.Key] = cmp.Or(s.firstFolders[row.observation.Key], row.folder)
	s.places.projects[row.folder] = cmp.Or(s.places.projects[row.folder], row.project)
}

func (s *selector) hashed(key record.Key) record.Key { return s.Salt.WithInt(int64(key)) }

func eventHeader(e *record.Event) header {
	return header{position: &e.Position, context: &e.Context, time: e.Time}
}

func usageHeader(u *record.Usage) header {
	return header{position: &u.Position, context: &u.Context, time: u.Time}
}

func toolHeader(t *record.ToolUse) header {
	return header{position: &t.Position, context: &t.Context, time: t.Time}
}

func detailHeader(d *record.Detail) header {
	return header{position: &d.Position, context: &d.Context, time: d.Time}
}

// selectEvents flags the first event after some that stay behind, so that their time does not fall to it.
func (s *selector) selectEvents(table *ownership.Table) []record.Event {
	var chosen []record.Event
	var gapIn *sessions.Observation
	for row := range s.judge(table, func(row int32) header { return eventHeader(&s.Events[row]) }) {
		event := s.Events[row.index]
		isTimed := ownership.HasOwnTime(&event.EventHeader)
		if !row.isChosen {
			if isTimed {
				gapIn = row.observation
			}
			continue
		}
		if isTimed && gapIn == row.observation {
			event.Flags |= record.AfterRemoved
			gapIn = nil
		}
		event.Offset = 0 // It tells how much stayed behind.
		s.export(row, eventHeader(&event))
		chosen = append(chosen, event)
	}
	return chosen
}

// selectUsage leaves out the sums that stand in for a sub-agent whose own usage is known. A reader
// could not, since it finds them by the sub-agent's path.
func (s *selector) selectUsage(table *ownership.Table) []record.Usage {
	isReplaced := map[record.Key]bool{}
	var last *sessions.Observation
	for observation := range table.All() {
		if observation != last {
			isReplaced[record.StandInKey(observation.Path)] = true
			last = observation
		}
	}
	var chosen []record.Usage
	for row := range s.judge(table, func(row int32) header { return usageHeader(&s.Facts.Usage[row]) }) {
		usage := s.Facts.Usage[row.index]
		if row.isChosen && !isReplaced[usage.Key] {
			s.export(row, usageHeader(&usage))
			chosen = append(chosen, usage)
		}
	}
	return chosen
}

func (s *selector) selectTools(table *ownership.Table) []record.ToolUse {
	var chosen []record.ToolUse
	for row := range s.judge(table, func(row int32) header { return toolHeader(&s.Facts.Tools[row]) }) {
		if row.isChosen {
			use := s.Facts.Tools[row.index]
			s.export(row, toolHeader(&use))
			chosen = append(chosen, use)
		}
	}
	return chosen
}

// selectDetails leaves out quotas, limits and a client's totals, which also tell of other work.
func (s *selector) selectDetails(table *ownership.Table) []record.Detail {
	var chosen []record.Detail
	for row := range s.judge(table, func(row int32) header { return detailHeader(&s.Facts.Details[row]) }) {
		detail := s.Facts.Details[row.index]
		if row.isChosen && (detail.Type == record.CompactionSizes || detail.Type == record.CommitMade) {
			s.export(row, detailHeader(&detail))
			chosen = append(chosen, detail)
		}
	}
	return chosen
}
