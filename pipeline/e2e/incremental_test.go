package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"astore/extract"
	"astore/extract/record"
	"astore/fixtures"
	"astore/load/store"
	"astore/load/storedir"
	"astore/transform"
	"astore/transform/forget"
	"astore/transform/ledger"
)

// expectWholeDerivation compares every derived table with the ledger of all stored facts, and checks that
// those have nothing that is forgotten or excluded.
func (h *testHome) expectWholeDerivation(when string, exclude []string) {
	h.t.Helper()
	opened, err := store.Open(storedir.Dir(h.storePath("")))
	h.check(err)
	defer opened.Close()
	var stored ledger.Ledger
	h.check(opened.ReadLedger(&stored))
	facts, err := opened.ReadFacts()
	h.check(err)
	whole := transform.Derive(facts, transform.Options{Host: opened.Info.Host, Grain: transform.DefaultGrain})
	expect(h.t, "the ledger "+when, &stored, whole)

	state, err := opened.ReadImportState()
	h.check(err)
	rules := forget.Rules{
		Host: opened.Info.Host, Exclude: exclude, ImportedHosts: state.ImportedHosts(), CanReadAgain: extract.CanReadAgain,
	}
	expect(h.t, "rows left to remove "+when, forget.Apply(facts, rules).Events, nil)
}

// expectFreshExport compares an export that is brought up to date with one that is made from nothing.
func (h *testHome) expectFreshExport(when string) {
	h.t.Helper()
	type manifest struct {
		Files []struct{ Table, Month, Fingerprint string }
	}
	export := func(dir string) (written manifest) {
		h.run("export", "--no-refresh", "--out", h.path(dir))
		h.check(json.Unmarshal(h.files(h.path(dir + "/manifests"))["host=testbox/manifest.json"], &written))
		return written
	}
	h.check(os.RemoveAll(h.path("fresh")))
	expect(h.t, "the export "+when, export("kept"), export("fresh"))
}

// changingHome is a home in which sessions go on, and to whose files and store anything may happen.
type changingHome struct {
	*testHome
	random   *rand.Rand
	invented *fixtures.Home
	sessions []*fixtures.Session
	other    *testHome
	exclude  []string
}

func (c *changingHome) folder() string { return fmt.Sprint("/src/folder", c.random.IntN(4)) }

func (c *changingHome) start(provider, folder string) *fixtures.Session {
	month := time.March + time.Month(c.random.IntN(3))
	at := time.Date(2026, month, 2, 9, c.random.IntN(600), 0, 0, time.UTC)
	return c.add(c.invented.Start(fixtures.Setting{Provider: provider, Cwd: folder}, at))
}

func (c *changingHome) add(s *fixtures.Session) *fixtures.Session {
	c.sessions = append(c.sessions, s.Turn(1).Save())
	return s
}

// present returns a session whose file exists, with the file's content.
func (c *changingHome) present() (*fixtures.Session, []byte) {
	s := c.sessions[c.random.IntN(len(c.sessions))]
	data, err := os.ReadFile(c.path(s.Path))
	c.check(err)
	return s, data
}

func (c *changingHome) drop(s *fixtures.Session) {
	c.sessions = slices.DeleteFunc(c.sessions, func(other *fixtures.Session) bool { return other == s })
}

type homeChange struct {
	name  string
	apply func(c *changingHome, s *fixtures.Session, data []byte)
}

var homeChanges = []homeChange{
	{"an append", func(_ *changingHome, s *fixtures.Session, _ []byte) { s.Turn(2).Compact().Save() }},
	{"a fork", func(c *changingHome, s *fixtures.Session, _ []byte) { c.add(s.Fork(time.Minute)) }},
	{"a sub-agent", func(c *changingHome, s *fixtures.Session, _ []byte) { c.add(c.start("claude", s.Cwd).Subagent()) }},
	{"a backup", func(c *changingHome, s *fixtures.Session, data []byte) {
		c.write("Downloads/session-backups/"+s.Path, data)
	}},
	{"a move", func(c *changingHome, _ *fixtures.Session, _ []byte) {
		source := c.start("pi", c.folder())
		c.drop(source)
		c.add(source.Move("/src/moved", false))
	}},
	{"a deletion", func(c *changingHome, s *fixtures.Session, _ []byte) {
		c.drop(s)
		c.check(os.Remove(c.path(s.Path)))
	}},
	{"a file that shrinks", func(c *changingHome, s *fixtures.Session, data []byte) {
		c.drop(s)
		c.write(s.Path, data[:bytes.LastIndexByte(data[:len(data)/2], '\n')+1])
	}},
	{"a sidecar edit", func(c *changingHome, s *fixtures.Session, _ []byte) {
		line := fmt.Sprintf(`{"kind":"repo-observation","stableName":"named","path":%q,"validFrom":"2026-03-02T12:00:00Z"}`, s.Cwd)
		c.check(fixtures.AppendFile(c.storePath(record.IdentityFile), []byte(line+"\n")))
	}},
	{"an import", func(c *changingHome, s *fixtures.Session, data []byte) {
		c.other.write(s.Path, data)
		c.other.run("export", "--out", c.other.path("exports"))
		c.run("import", c.other.path("exports"))
	}},
	{"a forgotten session that comes back", func(c *changingHome, s *fixtures.Session, data []byte) {
		c.drop(s)
		c.run("forget", "--session", c.path(s.Path), "--yes")
		c.write("Downloads/session-backups/late/"+s.Path, data)
	}},
	{"work in an excluded folder", func(c *changingHome, _ *fixtures.Session, _ []byte) {
		c.exclude = []string{"/src/private"}
		c.write(".config/astore/config.yaml", []byte("exclude: [/src/private]"))
		c.run("build")
		c.drop(c.start("codex", "/src/private"))
	}},
}

// Each kind of change happens once, in a random order, with new work in between.
func TestEachRunEqualsWholeDerivation(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			c := &changingHome{testHome: newTestHome(t), random: rand.New(rand.NewPCG(seed, 5)), other: newHost(t, "other")}
			c.invented = fixtures.NewHome(c.dir, seed)
			for i := range 6 {
				c.start(fixtures.Providers[i%len(fixtures.Providers)], c.folder())
			}
			c.run("build")
			for _, i := range c.random.Perm(len(homeChanges)) {
				s, data := c.present()
				homeChanges[i].apply(c, s, data)
				s, _ = c.present()
				s.Turn(1).Save()
				c.check(c.invented.Err())
				c.run("usage")
				c.expectWholeDerivation("after "+homeChanges[i].name, c.exclude)
				if seed == 0 {
					c.expectFreshExport("after " + homeChanges[i].name)
				}
			}
		})
	}
}
