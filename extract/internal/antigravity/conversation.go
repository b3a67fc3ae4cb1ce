package antigravity

import (
	"cmp"
	"math"
	"strconv"

	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	headerKeys = record.NewKey("antigravity header")
	stepKeys   = record.NewKey("antigravity step")
	usageKeys  = record.NewKey("antigravity usage")
)

// conversation is all that is kept of one database.
type conversation struct {
	id          string
	header      header
	steps       []step
	generations []generation
	models      map[int64]model
	// recorded has the response ids that a step had.
	recorded map[string]bool
}

func (c *conversation) record(sink *source.Sink) {
	c.recorded = map[string]bool{}
	c.models = map[int64]model{}
	for _, g := range c.generations {
		if g.model.name != "" {
			c.models[cmp.Or(g.modelNumber, g.call.model)] = g.model
		}
	}
	sink.Session = record.Session{Identity: c.id, ProviderID: c.id, Born: c.header.created}
	if c.header.parent != "" {
		sink.Session.Lineage = record.Lineage{Relation: record.Subagent, Parent: c.header.parent, Evidence: "parent_conversation_id"}
	}
	sink.SetCwd(c.header.cwd)
	entry := "editor"
	if isFromCommandLine(sink.Path) {
		entry = "cli"
	}
	sink.SetEntry([]byte(entry))
	sink.MoveTo(source.RowPlace{Row: 1})
	sink.Event(source.Row{Key: headerKeys.WithString(c.id), Time: c.header.created, Type: []byte("conversation")})
	for _, s := range c.steps {
		c.recordStep(sink, &s)
	}
	// A generation repeats the call of a step, unless that step is gone.
	for _, g := range c.generations {
		if id := g.call.responseID; source.IsUniqueID([]byte(id)) && !c.recorded[id] {
			key := usageKeys.WithString(id)
			sink.MoveTo(source.RowPlace{Row: sink.Place().Row + 1})
			sink.Event(source.Row{Key: key, Time: g.created, Type: []byte("generation")})
			c.recordCall(sink, key, g.call)
		}
	}
}

func (c *conversation) recordStep(sink *source.Sink, s *step) {
	// The turn's id is random, and a copy of the step would keep it.
	key := stepKeys.WithString(cmp.Or(s.turnID, c.id)).WithInt(s.index).WithInt(int64(s.created))
	event := source.Row{Key: key, Time: s.created, Type: []byte("step"), Subtype: strconv.AppendInt(nil, s.kind, 10)}
	switch s.kind {
	case promptStep:
		event.Role = []byte("user")
		event.Flags = record.Message | record.Prompt
	case replyStep:
		event.Role = []byte("assistant")
		event.Flags = record.Message
		if len(s.calls) > 0 {
			sink.SetModel(c.modelName(s.calls[0].model))
		}
	}
	if len(s.calls) > 0 {
		sink.SetEffort([]byte(c.models[s.calls[0].model].effort))
	}
	s.place.Row = sink.Place().Row + 1
	sink.MoveTo(s.place)
	sink.Event(event)
	for _, call := range s.calls {
		c.recordCall(sink, key, call)
	}
	if s.tool != "" {
		s.recordTool(sink, key)
	}
	if s.completed > s.created {
		sink.Event(source.Row{Key: key.WithString("end"), Time: s.completed, Type: event.Type, Subtype: []byte("completed")})
	}
}

// recordCall keys a call without a response id by its step and its input, which its repeats share.
func (c *conversation) recordCall(sink *source.Sink, stepKey record.Key, call modelCall) {
	c.recorded[call.responseID] = true
	key := source.ScopedKey(usageKeys, []byte(call.responseID), stepKey.WithInt(call.amounts.Input))
	sink.Usage(key, c.modelName(call.model), call.amounts)
}

// modelName falls back on the number, which is all that is known of a background call's model.
func (c *conversation) modelName(number int64) []byte {
	return []byte(cmp.Or(c.models[number].name, "model-"+strconv.FormatInt(number, 10)))
}

func (s *step) recordTool(sink *source.Sink, key record.Key) {
	sink.ToolCall(key, []byte(s.tool))
	if s.status != statusDone && s.status != statusError {
		return
	}
	result := record.ToolResult{Failed: s.status == statusError}
	if started := cmp.Or(s.started, s.created); started > 0 && s.completed > started {
		result.DurationMs = int32(min(s.completed-started, math.MaxInt32))
	}
	sink.ToolResult(key, result)
}
