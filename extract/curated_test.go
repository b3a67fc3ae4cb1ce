package extract

import (
	"reflect"
	"testing"

	"astore/extract/record"
)

// FuzzCurated puts the same bytes in each of the curated lineage files. What is kept must be
// storable, and say where it came from.
func FuzzCurated(f *testing.F) {
	f.Add([]byte(`{"kind":"edge","source":"a","destination":"b","ts":"2026-03-01","notes":["x",1],"evidence":"y"}` + "\n" +
		`{"kind":"classification","manifestIndex":1e99,"lineageKind":"k"}`))
	f.Add([]byte(`{"kind":"observation-mark","markType":"preserve","path":"a\u0000","metadata":{"a":"` + "\xff" + `"}}`))
	f.Add([]byte("\ufeff{\"backupEvidence\":{\n\"a\":{\"rootSession\":\"a\",\"fileMtimeUtc\":1},\"b\":[],\"c\":"))
	f.Fuzz(func(t *testing.T, data []byte) {
		home := writeHome(t, map[string][]byte{
			".pi/agent/session-graph/lineage-overlays.jsonl":    data,
			".pi/agent/session-graph/pre-manifest-lineage.json": data,
			".pi/agent/session-store/observation-marks.jsonl":   data,
		})
		for _, reading := range readHome(t, home, nil).readings {
			expectStorable(t, reflect.ValueOf(reading))
			for _, overlay := range reading.Records.Overlays {
				if overlay.Line < 1 || overlay.Subject == "" && overlay.ManifestIndex < 1 {
					t.Fatalf("an overlay without a line or a subject: %+v", overlay)
				}
			}
		}
	})
}

// FuzzAgentEdits checks that an edit that is kept can be stored and applied.
func FuzzAgentEdits(f *testing.F) {
	f.Add([]byte(`{"ts":"2026-03-01T00:00:00Z","action":"rename","agentId":"a","name":"b\u0000` + "\xff" + `"}` + "\n" + `{"action":"rename","agentId":"a"}`))
	f.Add([]byte("\ufeff" + `{"action":"set-manager","agentId":"a","managerId":7}` + "\r\n" + `{"action":"pin"}{"action":"pin","agentId":"`))
	f.Fuzz(func(t *testing.T, data []byte) {
		readings := readHome(t, writeHome(t, map[string][]byte{"store/" + record.AgentSidecar: data}), nil).readings
		if len(readings) != 1 {
			t.Fatalf("%d files were read", len(readings))
		}
		expectStorable(t, reflect.ValueOf(readings[0]))
		for _, edit := range readings[0].Records.AgentEdits {
			if edit.Line < 1 || edit.Action == "" || edit.AgentID == "" || edit.Action == record.EditRename && edit.Name == "" {
				t.Fatalf("an edit that cannot be applied: %+v", edit)
			}
		}
	})
}
