package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/load/storedir"
)

var (
	modelSeeds = flag.Uint64("model-seeds", 1, "how many histories TestNoSeriesOfCommandsLosesHistory tries")
	modelSteps = flag.Int("model-steps", 24, "how many steps each of them has")
)

// response is a row of the model. Its number is also its output tokens, and its day after January 10.
type response struct {
	number          int
	session, folder string
}

func (r response) time() time.Time { return january.AddDate(0, 0, r.number) }

// modelHost is a machine, with what the model knows of it.
type modelHost struct {
	*testHome
	name string
	// files are its transcripts by session, and held all the responses that they ever had.
	files map[string][]response
	held  map[response]bool

	excluded          string
	forgottenSessions map[string]bool
	forgottenBefore   int
	// backup is an earlier state of its store's file.
	backup []byte
}

func (h *modelHost) hasForgotten(r response) bool {
	return h.forgottenSessions[r.session] || r.number < h.forgottenBefore
}

func (h *modelHost) save(rows []response) {
	var text []byte
	for _, r := range rows {
		text = append(text, replyRow(r.session, fmt.Sprint(r.number), r.folder, r.time(), int64(r.number))...)
		h.held[r] = true
	}
	h.files[rows[0].session] = slices.Clone(rows)
	h.write(transcriptName(rows[0].session), text)
}

// historyModel does random things on three hosts that share a folder of exports.
type historyModel struct {
	random    *rand.Rand
	share     string
	hosts     []*modelHost
	responses int
}

var modelFolders = []string{"/work/shop", "/work/blog"}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// pickSession returns the rows of one of a host's files that is not excluded, or nil.
func (m *historyModel) pickSession(h *modelHost) []response {
	sessions := slices.DeleteFunc(slices.Sorted(maps.Keys(h.files)), func(session string) bool {
		return h.files[session][0].folder == h.excluded
	})
	if len(sessions) == 0 {
		return nil
	}
	return h.files[pick(m.random, sessions)]
}

func (m *historyModel) configure(h *modelHost) {
	h.configure(fmt.Sprintf("sync: %s\nexclude: [%s]", m.share, h.excluded))
}

// work adds a response to a session, or begins one.
func (m *historyModel) work(h *modelHost) {
	m.responses++
	next := response{number: m.responses, session: fmt.Sprint("session-", m.responses), folder: pick(m.random, modelFolders)}
	var rows []response
	if m.random.IntN(2) == 0 {
		rows = m.pickSession(h)
	}
	if rows != nil {
		next.session = rows[0].session
		next.folder = rows[0].folder
	}
	h.save(append(rows, next))
}

func (m *historyModel) copyFile(h *modelHost) {
	rows := m.pickSession(h)
	if other := pick(m.random, m.hosts); rows != nil && other.files[rows[0].session] == nil {
		other.save(rows)
	}
}

// deleteFile deletes a transcript once the store has it, as a client does after a month.
func (m *historyModel) deleteFile(h *modelHost) {
	if rows := m.pickSession(h); rows != nil {
		h.run("build")
		h.check(os.Remove(h.path(transcriptName(rows[0].session))))
		delete(h.files, rows[0].session)
	}
}

func (m *historyModel) changeExclusion(h *modelHost) {
	h.excluded = pick(m.random, append([]string{""}, modelFolders...))
	m.configure(h)
	h.run("build")
}

func (m *historyModel) forgetSession(h *modelHost) {
	rows := m.pickSession(h)
	if slices.ContainsFunc(rows, func(r response) bool { return !h.hasForgotten(r) }) {
		h.run("forget", "--session", h.path(transcriptName(rows[0].session)), "--yes")
		h.forgottenSessions[rows[0].session] = true
	}
}

func (m *historyModel) forgetOldWork(h *modelHost) {
	first := response{number: m.random.IntN(m.responses/3 + 1)}
	h.run("forget", "--before", first.time().Format(time.DateOnly), "--yes")
	h.forgottenBefore = max(h.forgottenBefore, first.number)
}

// putBackStore exports, and puts the store back to its last backup. Then it keeps the newer one as that.
func (m *historyModel) putBackStore(h *modelHost) {
	h.run("export")
	path := h.storePath(storedir.StoreName)
	newer, err := os.ReadFile(path)
	h.check(err)
	if h.backup != nil {
		h.check(os.WriteFile(path, h.backup, 0o600))
	}
	h.backup = newer
}

// restoreLostStore exports, loses the store's file, and restores it.
func (m *historyModel) restoreLostStore(h *modelHost) {
	h.run("export")
	h.check(os.Remove(h.storePath(storedir.StoreName)))
	h.run("restore", "--yes")
}

// restoreEarlierStore merges a backup of the store's file, which must bring back nothing that was forgotten.
func (m *historyModel) restoreEarlierStore(h *modelHost) {
	if h.backup != nil {
		h.write("backup.duckdb", h.backup)
		h.run("restore", h.path("backup.duckdb"), "--yes")
	}
}

func (m *historyModel) importAll(h *modelHost) {
	h.run("export")
	h.run("import", m.share)
}

func (m *historyModel) step() string {
	steps := map[string]func(*modelHost){
		"run":              func(h *modelHost) { h.run("run") },
		"export":           func(h *modelHost) { h.run("export") },
		"import":           m.importAll,
		"copy a file":      m.copyFile,
		"delete a file":    m.deleteFile,
		"change exclusion": m.changeExclusion,
		"forget a session": m.forgetSession,
		"forget old work":  m.forgetOldWork,
		"put back a store": m.putBackStore,
		"lose the store":   m.restoreLostStore,
		"merge a backup":   m.restoreEarlierStore,
	}
	m.work(pick(m.random, m.hosts))
	h := pick(m.random, m.hosts)
	name := pick(m.random, slices.Sorted(maps.Keys(steps)))
	steps[name](h)
	return h.name + ": " + name
}

// expected returns the responses that a host must count: those that neither it nor their holder forgot.
func (m *historyModel) expected(h *modelHost) []int {
	numbers := map[int]bool{}
	for _, holder := range m.hosts {
		for r := range holder.held {
			if !holder.hasForgotten(r) && !h.hasForgotten(r) {
				numbers[r.number] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(numbers))
}

func (h *modelHost) counted() []int {
	var numbers []int
	for _, row := range ask[[]struct{ Output int }](h.testHome, "sql", "--no-refresh", "SELECT output FROM usage ORDER BY 1") {
		numbers = append(numbers, row.Output)
	}
	return numbers
}

func TestNoSeriesOfCommandsLosesHistory(t *testing.T) {
	t.Parallel()
	for seed := range *modelSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := &historyModel{random: rand.New(rand.NewPCG(seed, 11)), share: t.TempDir()}
			for _, name := range []string{"ana", "bo", "cy"} {
				h := &modelHost{
					testHome:          newHost(t, name),
					name:              name,
					files:             map[string][]response{},
					held:              map[response]bool{},
					forgottenSessions: map[string]bool{},
				}
				m.configure(h)
				m.hosts = append(m.hosts, h)
			}
			var done []string
			defer func() { t.Log(strings.Join(done, "\n")) }()
			for range *modelSteps {
				done = append(done, m.step())
			}

			for _, h := range m.hosts {
				h.excluded = ""
				m.configure(h)
				h.run("export")
			}
			for _, h := range m.hosts {
				h.run("import", m.share)
				expect(t, "the responses on "+h.name, h.counted(), m.expected(h))
			}
		})
	}
}
