package devkit

import (
	"testing"
	"unicode/utf8"

	"astore/extract/record"
)

var refs = []struct {
	runtime, ref string
	want         record.RuntimeRef
}{
	{"tmux", "", record.RuntimeRef{Session: "old"}},
	{"herdr", "", record.RuntimeRef{}},
	{"tmux", "null", record.RuntimeRef{}},
	{"tmux", `{"session":"new"`, record.RuntimeRef{}},
	{"herdr", `{"session":"new","paneId":"p1","token":"secret"}`, record.RuntimeRef{Session: "new", PaneID: "p1"}},
}

func TestRuntimeRefFallsBackOnlyWhenEmpty(t *testing.T) {
	for _, test := range refs {
		if got := runtimeRef(test.runtime, test.ref, "old"); got != test.want {
			t.Errorf("%s %s: got %+v, want %+v", test.runtime, test.ref, got, test.want)
		}
	}
}

func FuzzRuntimeRef(f *testing.F) {
	for _, test := range refs {
		f.Add(test.ref)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if ref := runtimeRef("herdr", text, ""); !utf8.ValidString(ref.Session + ref.PaneID + ref.WorkspaceID + ref.TabID + ref.AgentName) {
			t.Fatalf("%+v cannot be stored", ref)
		}
	})
}
