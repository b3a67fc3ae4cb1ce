package survey

import (
	"strings"
	"testing"

	"astore/extract/record"
)

// FuzzShape checks that whatever a file holds, only a bounded list of field names is kept.
func FuzzShape(f *testing.F) {
	f.Add([]byte(`{"message":{"content":[{"type":"text","input":{"a":1}}],"a b":2},"cwd":"/"}`+"\n{\n"), true)
	f.Add([]byte("\ufeff[{\"time\":{\"created\":1}},\n[[2]]]"), false)
	f.Fuzz(func(t *testing.T, data []byte, isLines bool) {
		sample := record.FileSample{Kind: map[bool]string{true: "jsonl", false: "json"}[isLines]}
		if describeContent(&sample, data); len(sample.Keys) > maxKeys || !sample.Parseable && len(sample.Keys) > 0 {
			t.Fatalf("kept %d keys; parseable: %t", len(sample.Keys), sample.Parseable)
		}
		for _, key := range sample.Keys {
			for name := range strings.SplitSeq(key, ".") {
				if !fieldName.MatchString(name) {
					t.Fatalf("kept the key %q", key)
				}
			}
		}
	})
}
