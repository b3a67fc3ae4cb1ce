package agentcode

import (
	"strings"
	"testing"
)

// outline returns each agent as id@project<manager, and then each finding.
func outline(text string) string {
	f, err := parse([]byte(text))
	if err != nil {
		return "unreadable"
	}
	entries, findings := audit(f, map[string]string{})
	var words []string
	for _, entry := range entries {
		words = append(words, strings.TrimSuffix(entry.Agent.ID+"@"+entry.Agent.Details.ProjectID+"<"+entry.Agent.ManagerID, "<"))
	}
	for _, finding := range findings {
		words = append(words, finding.Code+":"+finding.About.ID+finding.About.Where+finding.About.Target)
	}
	return strings.Join(words, " ")
}

var workspaces = map[string]struct{ text, want string }{
	"no fallback to the active project": {
		`{"workspace":{"projects":[{"id":"p"}],"activeProjectId":"p","sessions":{"a":{"projectId":"p"},"b":{"projectId":"q"},"c":{}}}}`,
		"a@p orphan:b orphan:c",
	},
	"a project of another window owns nothing": {
		`{"version":3,"windows":[{"windowId":"1","workspace":{"projects":[{"id":"p"}]}},{"windowId":"2","workspace":{"sessions":{"a":{"projectId":"p"}}}}]}`,
		"orphan:a",
	},
	"the first of a repeated window": {
		`{"version":2,"windows":[{"windowId":"1"},{"windowId":"1","workspace":{"projects":[{"id":"p"}],"sessions":{"a":{"projectId":"p"}}}},
		{"windowId":"1","workspace":{"tabs":0}}]}`,
		"a@p",
	},
	"old owners in order": {
		`{"workspace":{"activeTabId":"u","tabs":[{"id":"t","root":{"a":{"sessionId":"a"},"b":{"sessionId":"x"}}},{"id":"u"}],
		"sessions":{"a":{},"b":{},"c":{}},"detachedSessions":{"a":{"projectTabId":"u"},"b":{"projectTabId":"t"},"c":{"projectTabId":"gone"}},
		"buried":[{"sessionId":"b","sourceTabId":"u","sessionMeta":{}},{"sessionId":"d","sourceTabId":"gone","sessionMeta":{}}]}}`,
		"a@t b@t d@u orphan:c dangling_pointer:leafx",
	},
	"a buried row outlives every tab": {`{"workspace":{"tabs":[],"buried":[{"sessionId":"a","sessionMeta":{}}]}}`, "a@"},
	"both shapes": {
		`{"workspace":{"projects":[{"id":"p"}],"tabs":[{"id":"t","root":{"sessionId":"a"}}],"sessions":{"a":{"projectId":"p"}}}}`, "a@p",
	},
	"pointers own nothing": {
		`{"workspace":{"sessions":{"a":{}},"stage":{"lanes":[{"selectedSessionId":"a"},{"selectedSessionId":"a"},{}]},"pinnedSessionIds":["a"],"drafts":{"a":""}}}`,
		"orphan:a dangling_pointer:lanea dangling_pointer:pina dangling_pointer:drafta",
	},
	"parents, terminals and sidekicks": {
		`{"workspace":{"projects":[{"id":"p"}],"sessions":{"a":{"projectId":"p","linkedParentId":"x"},"t":{"projectId":"p","kind":"terminal"},
		"b":{"projectId":"p","linkedParentId":"t","orchestrationParentId":"a"}}},"sidekicks":{"records":[{"sessionId":"s","meta":{}}]}}`,
		"a@p b@p<a s@ dangling_manager:a",
	},
	"no windows":            {`{"version":3,"windows":[]}`, ""},
	"a later version":       {`{"version":4,"windows":[]}`, "unreadable"},
	"projects are no array": {`{"workspace":{"projects":{}}}`, "unreadable"},
	"an empty object":       {`{}`, "unreadable"},
	"cut short":             {`{"version":3,"windows":[`, "unreadable"},
}

func TestOwnership(t *testing.T) {
	for name, test := range workspaces {
		if got := outline(test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func FuzzWorkspace(f *testing.F) {
	for _, test := range workspaces {
		f.Add([]byte(test.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := parse(data)
		if err != nil {
			return
		}
		entries, findings := audit(parsed, nil)
		isAgent := map[string]bool{}
		for _, entry := range entries {
			if id := entry.Agent.ID; id == "" || isAgent[id] {
				t.Fatalf("the id %q is empty or repeated", id)
			}
			isAgent[entry.Agent.ID] = true
		}
		for _, finding := range findings {
			if finding.Code == "orphan" && isAgent[finding.About.ID] {
				t.Fatalf("%q is both an agent and an orphan", finding.About.ID)
			}
		}
	})
}
