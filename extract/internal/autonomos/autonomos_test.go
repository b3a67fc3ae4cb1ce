package autonomos

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
)

// listOf writes a list from entries of the form "id name more-fields".
func listOf(entries ...string) []byte {
	for i, entry := range entries {
		parts := strings.SplitN(entry+` "x":0`, " ", 3)
		entries[i] = fmt.Sprintf(`{"claudeSessionId":%q,"name":%q,"workingDirectory":"/w",%s}`, parts[0], parts[1], strings.ReplaceAll(parts[2], ` "`, `,"`))
	}
	return []byte("[" + strings.Join(entries, ",") + "]")
}

func TestManagersAreResolvedByName(t *testing.T) {
	tests := map[string]struct {
		entries []string
		want    string
	}{
		"running beats later":       {[]string{`1 boss "status":"exited" "persistedAt":9`, `2 Boss "persistedAt":1`}, "2"},
		"later beats earlier":       {[]string{`1 boss`, `2 BOSS "persistedAt":1`}, "2"},
		"a tie goes to the first":   {[]string{`1 boss "status":"exited"`, `2 boss "status":"exited"`}, "1"},
		"only that word is exited":  {[]string{`1 boss "status":"Exited" "persistedAt":2`, `2 boss "persistedAt":1`}, "1"},
		"an id is no name":          {[]string{`boss other`}, ""},
		"a repeated id takes part":  {[]string{`1 boss`, `1 renamed`}, "1"},
		"a skipped entry cannot be": {[]string{`1 boss "workingDirectory":7`}, ""},
		"a final sigma":             {[]string{`1 ΟΔΟΣ`, `2 οδοσ "persistedAt":5`, `w worker "manager":"οδος"`}, "1"},
	}
	for name, test := range tests {
		list, err := parseLegacy(listOf(append([]string{`w worker "manager":"bOss"`}, test.entries...)...))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := "no worker"
		for _, agent := range list.agents {
			if agent.ID == "w" {
				got = agent.entry().Agent.ManagerID
			}
		}
		if got != test.want {
			t.Errorf("%s: the manager is %q, want %q", name, got, test.want)
		}
	}
}

func TestTheSummaryCountsEveryEntryOfARepeatedID(t *testing.T) {
	list, err := parseLegacy(listOf(`1 a "manager":"ghost"`, `1 b "manager":"a"`, `2 c "manager":""`))
	if want := (Summary{Agents: 3, ManagersResolved: 1, Orphaned: 1}); err != nil || list.summary != want || len(list.agents) != 2 {
		t.Fatalf("got %+v of %d agents, %v", list.summary, len(list.agents), err)
	}
	if len(list.findings) != 1 || list.findings[0].Code != "duplicate_id" {
		t.Errorf("findings: %+v", list.findings)
	}
}

func TestRecordDefaults(t *testing.T) {
	for fields, want := range map[string]string{
		`"status":"running","exitReason":"crashed"`:        "running  ask",
		`"status":"archived","autonomousMode":true`:        "exited  bypass",
		`"permissionMode":"default","autonomousMode":true`: "exited  ask",
		`"permissionMode":"new","exitReason":"crashed"`:    "exited crashed ask",
		`"permissionMode":"plan","exitReason":"any text"`:  "exited  plan",
	} {
		agent, err := parseRecord([]byte(`{"id":"1","name":"","workingDirectory":"",` + fields + "}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := agent.Status + " " + agent.ExitReason + " " + agent.PermissionMode; got != want {
			t.Errorf("%s gives %q, want %q", fields, got, want)
		}
	}
}

// FuzzMigration checks that each agent of any list gets a file of its own, which loads as that agent.
func FuzzMigration(f *testing.F) {
	f.Add(listOf(`1 a "manager":"B" "status":"exited" "exitReason":"crashed"`, `../2 b "autonomousMode":false`, `A c`, `a d`, `x.tmp e`))
	f.Add([]byte("\ufeff[null, 3, {}]"))
	f.Add([]byte(`[{"claudeSessionId":`))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = parseRecord(data) // It must not panic.
		list, _ := parseLegacy(data)
		isTaken := map[string]bool{}
		for _, agent := range list.agents {
			name := strings.ToLower(fileName(agent.ID))
			if isTaken[name] || filepath.Base(name) != name || !isRecordFile(name) {
				t.Fatalf("%q is no name for the file of %q", name, agent.ID)
			}
			isTaken[name] = true
			written, err := json.Marshal(&agent)
			if err != nil {
				t.Fatal(err)
			}
			loaded, err := parseRecord(written)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(agent.entry(), loaded.entry()); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}
