package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"astore/pipeline/cli"
)

// mockGitHub answers on loopback as GitHub's documentation says, by the repository's name.
type mockGitHub struct {
	mutex    sync.Mutex
	asked    []string
	limited  bool
	archived bool
}

func (m *mockGitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/repos/acme/")
	m.mutex.Lock()
	m.asked = append(m.asked, name)
	count, limited, archived := len(m.asked), m.limited, m.archived
	m.mutex.Unlock()
	switch {
	case r.Header.Get("Authorization") != "Bearer test-token":
		w.WriteHeader(http.StatusUnauthorized)
	case name == "old":
		http.Redirect(w, r, "/repositories/7", http.StatusMovedPermanently)
	case name == "/repositories/7":
		fmt.Fprint(w, `{"id":7,"full_name":"Acme/Fresh","fork":true,"parent":{"full_name":"up/stream"}}`)
	case name == "missing":
		w.WriteHeader(http.StatusNotFound)
	case name == "slow":
		<-r.Context().Done()
	case name == "garbled":
		fmt.Fprint(w, "<html>")
	case strings.HasPrefix(name, "broken"):
		w.WriteHeader(http.StatusBadGateway)
	case name == "busy" && count == 1:
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	case name == "abused":
		http.Error(w, `{"message":"You have exceeded a secondary rate limit."}`, http.StatusForbidden)
	case name == "limited" && limited:
		w.Header().Set("X-Ratelimit-Remaining", "0")
		w.Header().Set("X-Ratelimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
		w.WriteHeader(http.StatusForbidden)
	default:
		fmt.Fprintf(w, `{"id":1,"full_name":"acme/%s","archived":%t,"pushed_at":%q}`, name, archived, dayText(count))
	}
}

// change alters the mock, and gives what it was asked since the last time.
func (m *mockGitHub) change(limited, archived bool) (asked []string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	asked, m.asked, m.limited, m.archived = m.asked, nil, limited, archived
	return asked
}

func homeWithGitHub(t *testing.T, names ...string) (*projectHome, *mockGitHub) {
	h, mock := newProjectHome(t), &mockGitHub{}
	server := httptest.NewServer(mock)
	t.Cleanup(server.Close)
	h.env["GITHUB_API_URL"], h.env["GH_TOKEN"] = server.URL, "test-token"
	for _, name := range names {
		h.curate(claimLine("github:acme/"+name, "/w/"+name, `,"confidence":"observed","remoteUrl":"git@github.com:acme/`+name+`.git"`))
	}
	return h, mock
}

const enrich = "enrich-github-repos"

func TestEnrichingRecordsARenameOnce(t *testing.T) {
	h, mock := homeWithGitHub(t, "old", "missing", "plain")
	h.curate(claimLine("elsewhere", "/w/x", `,"remoteUrl":"https://git.example.com/acme/x"`))
	h.work("/w/old", "", 0, 1)
	h.work("/tmp/clone", "https://github.com/acme/fresh", 100, 2)
	h.expectFailure(cli.ExitDone, "acme/missing: not found", enrich)
	expect(t, "requests", mock.change(false, false), []string{"old", "/repositories/7", "missing", "plain"})
	added := h.sidecarLines()[4:]
	expect(t, "lines", []string{added[0].Remote, added[0].Confidence, added[1].Summary, added[2].Remote}, []string{
		"https://github.com/Acme/Fresh", "github-api", "Renamed on GitHub: acme/old -> Acme/Fresh", "https://github.com/acme/plain",
	})
	expect(t, "the fork's parent is kept", strings.Contains(string(added[0].Metadata), `"parentFullName":"up/stream"`), true)
	expect(t, "the token is kept", strings.Contains(h.sidecar(), "test-token"), false)
	expect(t, "minutes", h.minutes(), map[string]int{"github:acme/old": 1, "github:acme/fresh": 2})
	expect(t, "the rename is proposed", h.candidates()[0].Evidence[0], "same remote: github:acme/fresh")
	h.expectNoAddition(enrich)

	mock.change(false, true)
	h.run(enrich)
	expect(t, "lines after one was archived", len(h.sidecarLines()), 4+3+1)
	h.expectNoAddition(enrich)
}

func TestEnrichingObeysRateLimits(t *testing.T) {
	h, mock := homeWithGitHub(t, "busy", "limited", "last")
	mock.change(true, false)
	h.expectFailure(cli.ExitFailed, "2 of 3 repositories are left", enrich)
	expect(t, "requests", mock.change(false, false), []string{"busy", "busy", "limited"})
	expect(t, "the answer before the limit is kept", len(h.sidecarLines()), 3+1)
	h.run(enrich)
	expect(t, "the next run begins with what was left", mock.change(false, false), []string{"limited", "last", "busy"})

	h.curate(claimLine("abused", "/w/abused", `,"remoteUrl":"https://github.com/acme/abused"`))
	h.expectFailure(cli.ExitFailed, "rate limit is used up until", enrich, "--max-wait", "59s")
	expect(t, "a secondary limit asks for a minute", mock.change(false, false), []string{"abused"})
}

func TestEnrichingGoesOnPastAFailure(t *testing.T) {
	h, mock := homeWithGitHub(t, "slow", "garbled", "plain", "broken1", "broken2", "broken3", "never")
	code, _, stderr := h.try(enrich, "--timeout", "1s")
	expect(t, "exit code", code, cli.ExitFailed)
	for _, want := range []string{"acme/slow: no answer within 1s", "acme/garbled: the answer does not describe", "status 502", "6 of 7 repositories are left"} {
		expect(t, want+" in "+stderr, strings.Contains(stderr, want), true)
	}
	expect(t, "requests", len(mock.change(false, false)), 6)
	expect(t, "lines", len(h.sidecarLines()), 7+1)
}

func TestEnrichingNeedsAGoodToken(t *testing.T) {
	h, mock := homeWithGitHub(t, "plain", "other")
	h.env["GITHUB_TOKEN"] = "expired"
	h.expectFailure(cli.ExitFailed, "does not accept the token", enrich)
	expect(t, "requests", mock.change(false, false), []string{"plain"})
	h.env["GITHUB_TOKEN"], h.env["GH_TOKEN"] = "", ""
	h.expectNoAddition(enrich)
	expect(t, "requests without a token", mock.change(false, false), nil)
}

func TestEnrichingTakesTheTokenToNoOtherServer(t *testing.T) {
	h, other := homeWithGitHub(t, "plain")
	redirecting := httptest.NewServer(http.RedirectHandler(h.env["GITHUB_API_URL"]+"/repos/acme/plain", http.StatusMovedPermanently))
	defer redirecting.Close()
	h.expectFailure(cli.ExitFailed, "redirected to another host", enrich, "--api-url", redirecting.URL)
	expect(t, "requests", other.change(false, false), nil)
}
