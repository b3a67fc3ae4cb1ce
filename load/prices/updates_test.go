package prices

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/extract/record"
	"astore/load/storedir"
)

const currentSample = `{
	"claude-haiku-4-5": {"input_cost_per_token": 2e-6, "output_cost_per_token": 10e-6},
	"xai/grok-99": {"input_cost_per_token": 3e-6, "output_cost_per_token": 9e-6, "litellm_provider": "xai"},
	"cloud/grok-99": {"input_cost_per_token": 4e-6, "output_cost_per_token": 9e-6, "litellm_provider": "cloud"},
	"team/tuned": {"input_cost_per_token": 5e-6, "output_cost_per_token": 9e-6},
	"embedder": {"input_cost_per_token": 1e-7, "output_cost_per_token": 0}}`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestAnUpdateAppliesFromTheStartOfTheLocalDay(t *testing.T) {
	address := serve(t, reply(http.StatusOK, currentSample))
	current, err := ReadCurrent(t.Context(), strings.Replace(address, "//", "//me:secret@", 1)+"/p.json?key=secret")
	check(t, err)
	if current.Source != address+"/p.json" || !slices.Equal(current.Models.Keys(), []string{"claude-haiku-4-5", "grok-99", "team/tuned"}) {
		t.Fatalf("got %v from %s", current.Models.Keys(), current.Source)
	}

	dir := storedir.Dir(t.TempDir())
	lock, err := dir.Lock(t.Context(), false)
	check(t, err)
	defer lock.Unlock()
	midnight := time.Date(2040, time.June, 1, 0, 0, 0, 0, time.FixedZone("east", 13*3600))
	changes, err := Update(lock, dir, current, midnight.Add(9*time.Hour))
	check(t, err)
	table, err := Open(dir)
	check(t, err)

	rates := table.Resolve("claude-haiku-4-5-20251001", "", "")
	before := rates.At(record.TimeOf(midnight)-1, 0)
	after := rates.At(record.TimeOf(midnight), 0)
	if len(changes) != 3 || before.Input != 1 || after.TokenRates != before.Times(2) {
		t.Errorf("%d changes, from %+v to %+v", len(changes), before, after)
	}
	if table.Resolve("grok-99", "", "").At(1, 0) == nil {
		t.Error("a new model has no price for its earlier responses")
	}
	if table.Digest == Bundled().Digest || !strings.HasPrefix(table.Date().String(), "2040-06-01") {
		t.Errorf("the table has the old digest, or the date %v", table.Date())
	}
}

func TestABadReplyIsAnErrorThatNamesItsCause(t *testing.T) {
	cutOff := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "5000")
		_, _ = io.WriteString(w, currentSample)
	}
	endless := func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, strings.Repeat(" ", maxDownloadBytes+1))
	}
	for want, handler := range map[string]http.HandlerFunc{
		"answered 404 Not Found": reply(http.StatusNotFound, currentSample),
		"answered 503":           reply(http.StatusServiceUnavailable, ""),
		"not a JSON object":      reply(http.StatusOK, "<html>Sign in to the network</html>"),
		"no model has both":      reply(http.StatusOK, `{"message": "try later"}`),
		"is not an amount":       reply(http.StatusOK, `{"m": {"input_cost_per_token": "1", "output_cost_per_token": 1}}`),
		"an output rate of 0":    reply(http.StatusOK, `{"m": {"input_cost_per_token": 0, "output_cost_per_token": 0}}`),
		"unexpected EOF":         cutOff,
		"larger than":            endless,
	} {
		if _, err := ReadCurrent(t.Context(), serve(t, handler)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAStalledOrAbsentServerIsAnError(t *testing.T) {
	stalled := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := ReadCurrent(ctx, stalled); err == nil || !strings.Contains(err.Error(), "did not answer in time") {
		t.Errorf("from a stalled server: %v", err)
	}

	closed := httptest.NewServer(nil)
	closed.Close()
	if _, err := ReadCurrent(t.Context(), closed.URL+"?key=secret"); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("from a closed port: %v", err)
	}
}

func TestDamagedUpdatesAreReportedAndNotOverwritten(t *testing.T) {
	dir := storedir.Dir(t.TempDir())
	lock, err := dir.Lock(t.Context(), false)
	check(t, err)
	defer lock.Unlock()
	for _, text := range []string{"", `{"date": "2026-`, `{}`, `{"date": "2026-01-01", "models": {"m": {"prices": [{}]}}}`} {
		check(t, os.WriteFile(dir.Path(updatesName), []byte(text), 0o600))
		_, err := Update(lock, dir, Current{}, time.Now())
		kept, _ := os.ReadFile(dir.Path(updatesName))
		if err == nil || !strings.Contains(err.Error(), "is damaged") || string(kept) != text {
			t.Errorf("%q gave %v, and became %q", text, err, kept)
		}
	}
}
