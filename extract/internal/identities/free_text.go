package identities

import (
	"bytes"
	"encoding/json"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// withoutCredentials cleans each remote that a text mentions.
func withoutCredentials(text string) string {
	if !strings.Contains(text, "@") && !strings.Contains(text, "://") {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		remote := strings.Trim(word, `<>()[]"'.,:;!`)
		_, address, hasUser := strings.Cut(remote, "@")
		if strings.Contains(remote, "://") || hasUser && strings.Contains(address, ":") {
			words[i] = strings.Replace(word, remote, record.CleanRemote(remote), 1)
		}
	}
	return strings.Join(words, " ")
}

// scanEvidence reads one text or a list of them. Any other value is kept as its JSON.
func scanEvidence(s *jscan.Scanner) (evidence []string) {
	add := func() {
		if s.Peek() == '"' {
			evidence = append(evidence, withoutCredentials(s.Path()))
		} else if value := cleanJSON(s.Value()); value != nil {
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

// cleanMetadata keeps an object, and nothing else.
func cleanMetadata(value []byte) json.RawMessage {
	if !bytes.HasPrefix(value, []byte("{")) {
		return nil
	}
	return cleanJSON(value)
}

// cleanJSON rewrites a value of any shape so that its strings are safe to store.
func cleanJSON(value []byte) json.RawMessage {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	if decoder.Decode(&tree) != nil {
		return nil
	}
	cleaned, _ := json.Marshal(cleanTree(tree)) // What was decoded can be encoded.
	return cleaned
}

func cleanTree(tree any) any {
	switch value := tree.(type) {
	case string:
		return withoutCredentials(record.Clean(value, record.MaxPath))
	case []any:
		for i := range value {
			value[i] = cleanTree(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = cleanTree(value[key])
		}
	}
	return tree
}
