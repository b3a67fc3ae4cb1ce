package hermes

import (
	"math"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var messageKeys = record.NewKey("hermes message")

// message is what is kept of a row of the table messages.
type message struct {
	role, callID string
	seconds      float64
	isSummary    bool
	calls        []toolCall
	result       record.ToolResult
}

type toolCall struct{ id, name string }

// key goes by the time, which is written to a fraction of a microsecond. The row's id is only a
// counter of one database.
func (m *message) key() record.Key {
	return messageKeys.WithString(m.role).WithInt(int64(math.Float64bits(m.seconds))).WithString(m.callID)
}

func (m *message) scanCalls(s *jscan.Scanner) {
	for range s.Elements() {
		var call toolCall
		for key := range s.Fields() {
			switch string(key) {
			case "id":
				call.id = s.Name()
			case "name":
				call.name = s.Name()
			case "function":
				s.Within("name", func() { call.name = s.Name() })
			}
		}
		m.calls = append(m.calls, call)
	}
}

// parseResult reads a tool's result. The client's own tools answer in JSON, and others in any text.
func parseResult(content []byte) record.ToolResult {
	result := record.ToolResult{ResultBytes: int32(len(content))}
	var s jscan.Scanner
	s.Reset(content)
	for key := range s.Fields() {
		switch string(key) {
		case "exit_code":
			code, _ := s.Float()
			result.Failed = result.Failed || code != 0
		case "error":
			result.Failed = len(s.Raw()) > 0 || result.Failed
		case "success":
			result.Failed = !s.Bool() || result.Failed
		case "diff":
			result.LinesAdded, result.LinesRemoved = source.DiffLines(s.Raw())
		}
	}
	return result
}
