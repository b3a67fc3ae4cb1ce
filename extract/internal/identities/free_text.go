package identities

import (
	"bytes"
	"encoding/json"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// scanEvidence reads one text or a list of them. Any other value is kept as its JSON.
func scanEvidence(s *jscan.Scanner) (evidence []string) {
	add := func() {
		if s.Peek() == '"' {
			evidence = append(evidence, s.Path())
		} else if value := record.CleanJSON(s.Value()); value != nil {
			evidence = append(evidence, record.Clean(string(value), record.MaxPath))
		}
	}
	if s.Peek() != '[' {
		add()
		return evidence
	}
	for range s.Elements() {
		add()
	}
	return evidence
}

// scanMetadata keeps an object, and nothing else.
func scanMetadata(s *jscan.Scanner) json.RawMessage {
	value := s.Value()
	if !bytes.HasPrefix(value, []byte("{")) {
		return nil
	}
	return value
}
