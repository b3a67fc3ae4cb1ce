package copilot

import (
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Recent versions write a usage record for each request. Older ones have only the output in each
// message, and all else in the totals of a shutdown. Until that comes, their usage is partial.

var (
	usageKeys = rowKeys.WithString("usage")
	totalKeys = record.NewKey("copilot total")
)

type usageState struct {
	Meter meter `json:"meter"`
	// HasRecords is set by the first usage record. From there on, only those count.
	HasRecords bool `json:"hasRecords,omitempty"`
	// LastCall is the model call of the last message that was counted, and LastKey its key.
	LastCall record.Key `json:"lastCall,omitempty"`
	LastKey  record.Key `json:"lastKey,omitempty"`
	// Partial is the first message of this launch. Its record carries the mark for them all, so that a
	// shutdown can lift it by recording that one again.
	Partial partialMessage `json:"partial"`
}

type partialMessage struct {
	Key    record.Key `json:"key,omitempty"`
	Output int64      `json:"output,omitempty"`
}

func (p *parser) recordUsage(key record.Key) {
	r := &p.row
	switch string(r.kind) {
	case "session.start", "session.resume":
		p.state.Meter.Launch = modelTotal{}
		p.state.Partial = partialMessage{}
	case "session.usage_record":
		p.recordRequest(key)
	case "session.compaction_complete":
		// It has no usage record, and is in no shutdown's totals.
		p.sink.Usage(key, r.usage.model, r.usage.bill)
	case "assistant.message":
		if !p.state.HasRecords {
			p.recordOutput(key)
		}
	case "session.shutdown":
		p.recordClientTotal()
		if !p.state.HasRecords {
			p.recordShutdown(key)
		}
	}
}

func (p *parser) recordRequest(key record.Key) {
	usage := &p.row.usage
	if len(usage.id) > 0 {
		// The id is the model server's.
		key = source.ScopedKey(usageKeys, usage.id, record.Key(p.row.time))
	}
	if len(usage.apiCall) > 0 && record.HashOf(usage.apiCall) == p.state.LastCall {
		key = p.state.LastKey // Its message came first, and was counted.
	}
	p.sink.Usage(key, usage.model, usage.bill)
	p.state.HasRecords = true
	p.state.LastCall = 0
}

func (p *parser) recordOutput(key record.Key) {
	r := &p.row
	bill := record.UsageAmounts{Tokens: record.Tokens{Output: r.output}}
	if p.state.Partial.Output == 0 {
		bill.Partial = true
		p.state.Partial = partialMessage{Key: key, Output: r.output}
	}
	p.sink.Usage(key, r.model, bill)
	model := p.sink.Model()
	if len(r.model) > 0 && string(r.model) != model {
		model = record.Clean(string(r.model), record.MaxName)
	}
	p.state.Meter.addMessage(model, r.output)
	p.state.LastCall = record.HashOf(r.apiCall)
	p.state.LastKey = key
}

func (p *parser) recordShutdown(key record.Key) {
	if len(p.row.totals) == 0 {
		return
	}
	for _, added := range p.state.Meter.shutdown(p.row.totals) {
		bill := record.UsageAmounts{Tokens: added.Tokens, WholeSession: true}
		p.sink.Usage(key.WithString(added.Model), []byte(added.Model), bill)
	}
	partial := p.state.Partial
	p.sink.Usage(partial.Key, nil, record.UsageAmounts{Tokens: record.Tokens{Output: partial.Output}})
	p.state.Partial = partialMessage{}
}

func (p *parser) recordClientTotal() {
	total := record.DetailValues{Type: record.ClientTotal, Name: record.TotalWithInherited}
	for _, model := range p.row.totals {
		total.Tokens += model.Tokens.Sum()
	}
	if total.Tokens > 0 {
		p.sink.Detail(totalKeys.WithString(p.sink.Session.Identity), total)
	}
}
