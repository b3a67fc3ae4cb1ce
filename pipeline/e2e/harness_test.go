package e2e

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"astore/fixtures"
	"astore/pipeline/cli"
)

// failer is what both testing and rapid offer.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// testHome is a scratch home, and astore run in it within this process.
type testHome struct {
	t   failer
	dir string
	env map[string]string
}

func newTestHome(t *testing.T) *testHome { return homeIn(t, t.TempDir()) }

func homeIn(t failer, dir string) *testHome {
	return &testHome{t, dir, map[string]string{"HOME": dir, "ASTORE_TZ": "UTC", "ASTORE_HOST": "testbox"}}
}

func (h *testHome) path(name string) string { return filepath.Join(h.dir, filepath.FromSlash(name)) }

func (h *testHome) storePath(name string) string { return h.path(".pi/agent/session-store/" + name) }

func (h *testHome) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatalf("%v", err)
	}
}

func (h *testHome) write(name string, data []byte) {
	h.t.Helper()
	h.check(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.check(os.WriteFile(h.path(name), data, 0o600))
}

func (h *testHome) writeAll(files map[string][]byte) *testHome {
	h.t.Helper()
	for name, data := range files {
		h.write(name, data)
	}
	return h
}

// files returns the content of every file below a folder, by its path from there.
func (h *testHome) files(dir string) map[string][]byte {
	h.t.Helper()
	files := map[string][]byte{}
	h.check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

// try runs astore, and gives its exit code and what it printed.
func (h *testHome) try(args ...string) (code int, stdout, stderr string) {
	h.t.Helper()
	var out, errs bytes.Buffer
	code = cli.Run(context.Background(), cli.Process{Stdout: &out, Stderr: &errs, Env: h.env}, args)
	if strings.Contains(out.String()+errs.String(), fixtures.Canary) && !slices.Contains(args, "--titles") {
		h.t.Fatalf("astore %v printed transcript text", args)
	}
	return code, out.String(), errs.String()
}

// run runs astore, which must succeed, and gives its output.
func (h *testHome) run(args ...string) string {
	h.t.Helper()
	code, stdout, stderr := h.try(args...)
	if code != cli.ExitDone {
		h.t.Fatalf("astore %v exited with %d: %s", args, code, stderr)
	}
	return stdout
}

// ask runs a question with --json, and decodes the answer.
func ask[T any](h *testHome, args ...string) (answer T) {
	h.t.Helper()
	h.check(json.Unmarshal([]byte(h.run(append(slices.Clone(args), "--json")...)), &answer))
	return answer
}

type usageAnswer struct {
	Rows  []usageCounts
	Total usageCounts
}

type usageCounts struct {
	Key                                  string
	Input, Output, CacheRead, CacheWrite int64
}

func (c usageCounts) tokens() fixtures.Tokens {
	return fixtures.Tokens{c.Input, c.Output, c.CacheRead, c.CacheWrite}
}

// tokens asks for usage by a dimension.
func (h *testHome) tokens(by string, args ...string) map[string]fixtures.Tokens {
	h.t.Helper()
	tokens := map[string]fixtures.Tokens{}
	for _, row := range ask[usageAnswer](h, append([]string{"usage", "--by", by}, args...)...).Rows {
		tokens[row.Key] = row.tokens()
	}
	return tokens
}

type timeAnswer struct {
	Rows  []timeCounts
	Total timeCounts
}

type timeCounts struct {
	Key                         string
	ActiveSeconds, AgentSeconds float64
}

func durationOf(seconds float64) time.Duration {
	return time.Duration(seconds * 1e9).Round(time.Millisecond)
}

// active asks for active time by a dimension.
func (h *testHome) active(by string, args ...string) map[string]time.Duration {
	h.t.Helper()
	active := map[string]time.Duration{}
	for _, row := range ask[timeAnswer](h, append([]string{"time", "--by", by}, args...)...).Rows {
		active[row.Key] = durationOf(row.ActiveSeconds)
	}
	return active
}

type problemFound struct {
	Path, Code string
	Line       int
}

func (h *testHome) problems(args ...string) []problemFound {
	h.t.Helper()
	return ask[struct{ Problems []problemFound }](h, append([]string{"problems"}, args...)...).Problems
}

// expect fails the test unless got equals want.
func expect[T any](t failer, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}
