package extract

import (
	"reflect"
	"testing"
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
			for _, overlay := range reading.Notes.Overlays {
				if overlay.Line < 1 || overlay.Subject == "" && overlay.ManifestIndex < 1 {
					t.Fatalf("an overlay without a line or a subject: %+v", overlay)
				}
			}
		}
	})
}
