package goose

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// message is what is kept of a row of the table messages.
type message struct {
	id, role      string
	model, biller string
	time          record.Time
	// isHidden marks a row that the client wrote itself, such as a summary.
	isHidden       bool
	calls, results []block
	place          source.RowPlace
}

type block struct {
	callID, tool string
	result       record.ToolResult
}

func (m *message) scanContent(s *jscan.Scanner) {
	for range s.Elements() {
		var b block
		var kind string
		for key := range s.Fields() {
			switch string(key) {
			case "type":
				kind = s.Name()
			case "id":
				b.callID = s.Name()
			case "toolCall", "toolResult":
				b.scanOutcome(s)
			}
		}
		switch kind {
		case "toolRequest":
			m.calls = append(m.calls, b)
		case "toolResponse":
			m.results = append(m.results, b)
		}
	}
}

// scanOutcome reads a call or a result, each of which is a status with a value.
func (b *block) scanOutcome(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "status":
			b.result.Failed = string(s.Bytes()) == "error" || b.result.Failed
		case "value":
			b.scanValue(s)
		}
	}
}

func (b *block) scanValue(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "name":
			b.tool = s.Name()
		case "isError":
			b.result.Failed = s.Bool() || b.result.Failed
		case "content":
			b.result.ResultBytes = source.ResultSize(s)
		}
	}
}

func (m *message) scanMetadata(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "userVisible":
			m.isHidden = !s.Bool()
		case "inference":
			for key := range s.Fields() {
				switch string(key) {
				case "requestedModel":
					m.model = s.Name()
				case "provider":
					m.biller = s.Name()
				}
			}
		}
	}
}
