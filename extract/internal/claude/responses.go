package claude

import (
	"astore/extract/internal/source"
	"astore/extract/record"
)

// A response is written as a row for each block, all with one message id. Anthropic's ids are
// unique. A gateway's can be constant or a counter, so such an id joins only the neighbouring rows
// of one response, whose key then has the time of its first row. Copies keep that time.

// conversation is what is needed to key responses and calls whose ids are not unique.
type conversation struct {
	Response openResponse     `json:"response,omitzero"`
	Calls    source.OpenCalls `json:"calls,omitempty"`
}

// openResponse is the last response, to which more rows may belong.
type openResponse struct {
	Key record.Key `json:"key"`
	// IDs is a hash of the message and request ids, and Call of the id of the latest tool call.
	IDs  record.Key `json:"ids"`
	Call record.Key `json:"call"`
	// Context is the size of the request in tokens.
	Context int64 `json:"context"`
	// HasResult is set when a tool result has come since its last row.
	HasResult bool `json:"hasResult"`
}

// responseKey returns the key of the response that a row belongs to. scope is that of the row.
func (c *conversation) responseKey(m *message, scope record.Key) record.Key {
	if source.IsUniqueID(m.id) {
		c.Response = openResponse{}
		return responseKeys.With(m.id)
	}
	next := openResponse{
		Key:     source.ScopedKey(responseKeys, m.id, scope),
		IDs:     record.HashOf(m.id).With(m.requestID),
		Context: m.usage.Sum() - m.usage.Output,
	}
	for _, block := range m.blocks {
		if block.isCall {
			next.Call = record.HashOf(block.id)
		}
	}
	if c.Response.goesOnWith(next) {
		next.Key = c.Response.Key
	}
	c.Response = next
	return next.Key
}

func (r openResponse) goesOnWith(next openResponse) bool {
	if r.IDs != next.IDs {
		return false
	}
	// A result can fall between two calls of one response. A new request would have been larger.
	isFurtherCall := next.Call != 0 && next.Call != r.Call && next.Context == r.Context
	return !r.HasResult || isFurtherCall
}

// noteUserRow ends the open response, unless the row only brings a result.
func (c *conversation) noteUserRow(m *message) {
	if m.hasResult && c.Response.Key != 0 {
		c.Response.HasResult = true
	} else {
		c.Response = openResponse{}
	}
}

// recordUsage hands on the usage of a response, and of the requests that were made beside it.
func (p *parser) recordUsage(c *conversation, m *message, event record.Key) {
	key := event
	if len(m.id) > 0 {
		key = c.responseKey(m, p.scopeOf(m, event))
	}
	p.sink.Usage(key, m.model, m.usage)
	for _, request := range m.sideRequests {
		model := request.model
		if len(model) == 0 {
			model = m.model
		}
		p.sink.Usage(key.WithInt(int64(request.position)), model, request.usage)
	}
}

// recordTools hands on the calls and results of a message.
func (p *parser) recordTools(c *conversation, m *message, event record.Key) {
	for i, block := range m.blocks {
		switch {
		case block.isCall && len(block.id) == 0:
			p.sink.ToolCall(event.WithInt(int64(i)), block.name)
		case block.isCall:
			scope := p.scopeOf(m, event).WithInt(int64(i))
			p.sink.ToolCall(c.Calls.CallKey(toolKeys, block.id, scope), block.name)
		default:
			if key, isKnown := c.Calls.ResultKey(toolKeys, block.id); isKnown {
				p.sink.ToolResult(key, block.result)
			}
		}
	}
}

// scopeOf returns what the copies of a row have in common. That is its time, since side questions
// and sub-agents copy it under a new uuid. Version 1 instead kept the uuid and changed the time.
func (p *parser) scopeOf(m *message, event record.Key) record.Key {
	isVersion1 := len(p.row.version) > 1 && string(p.row.version[:2]) == "1."
	if m.time == 0 || isVersion1 {
		return event
	}
	return record.Key(m.time)
}
