// Package github looks up repositories in GitHub's REST API.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"astore/extract/record"
)

// PublicAPI is the address of github.com's API.
const PublicAPI = "https://api.github.com"

const (
	// maxTries bounds the requests for one repository, and maxFailures those in a row that get no answer.
	maxTries, maxFailures = 3, 3
	maxRedirects          = 5
	maxBody               = 1 << 20
)

// Client asks one request at a time, as GitHub wants.
type Client struct {
	API, Token string
	// Timeout is for each request, and MaxWait for each wait that a rate limit asks for.
	Timeout, MaxWait time.Duration
	// Warn is told of waits, and of each repository that is left out.
	Warn func(format string, args ...any)

	notBefore time.Time
}

// CheckAddress allows only addresses at which a token does not travel in the clear.
func CheckAddress(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil {
		return errors.New("the API address is not a URL such as " + PublicAPI)
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	if parsed.Scheme != "https" && (parsed.Scheme != "http" || !ip.IsLoopback() && parsed.Hostname() != "localhost") {
		return errors.New("the API address must begin with https://, unless it is on this machine")
	}
	return nil
}

var (
	errUnavailable = errors.New("not found, or not visible to this token")
	errRateLimited = errors.New("GitHub's rate limit is used up")
	errBadToken    = errors.New("GitHub does not accept the token")
)

// LookUp asks for each repository, named owner/name. With an error it still gives what it has found.
func (c *Client) LookUp(ctx context.Context, names []string) (map[string]record.HostedRepository, error) {
	found, failed, failedInARow := map[string]record.HostedRepository{}, 0, 0
	for i, name := range names {
		repository, err := c.lookUp(ctx, name)
		switch {
		case err == nil:
			found[name], failedInARow = repository, 0
		case ctx.Err() != nil:
			return found, ctx.Err()
		case errors.Is(err, errRateLimited) || errors.Is(err, errBadToken):
			return found, fmt.Errorf("%w; %d of %d repositories are left", err, len(names)-i, len(names))
		case errors.Is(err, errUnavailable):
			c.Warn("%s: %v.", name, err)
			failedInARow = 0
		default:
			c.Warn("%s: %v.", name, err)
			if failed, failedInARow = failed+1, failedInARow+1; failedInARow == maxFailures {
				return found, fmt.Errorf("GitHub failed %d times in a row; %d of %d repositories are left", maxFailures, len(names)-i-1+failed, len(names))
			}
		}
	}
	if failed > 0 {
		return found, fmt.Errorf("%d of %d repositories could not be looked up", failed, len(names))
	}
	return found, nil
}

func (c *Client) lookUp(ctx context.Context, name string) (repository record.HostedRepository, err error) {
	for range maxTries {
		if err := c.waitOutLimit(ctx); err != nil {
			return repository, err
		}
		if repository, err = c.request(ctx, name); !errors.Is(err, errRateLimited) {
			break
		}
	}
	return repository, err
}

func (c *Client) waitOutLimit(ctx context.Context) error {
	wait := time.Until(c.notBefore)
	switch {
	case wait <= 0:
		return nil
	case wait > c.MaxWait:
		return fmt.Errorf("%w until %s", errRateLimited, c.notBefore.UTC().Format(time.RFC3339))
	}
	c.Warn("Waiting %s for GitHub's rate limit.", wait.Round(time.Second))
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Client) request(ctx context.Context, name string) (none record.HostedRepository, err error) {
	owner, repository, _ := strings.Cut(name, "/")
	address := strings.TrimRight(c.API, "/") + "/repos/" + url.PathEscape(owner) + "/" + url.PathEscape(repository)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return none, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("X-GitHub-Api-Version", "2022-11-28")
	request.Header.Set("User-Agent", "astore")
	response, err := (&http.Client{Timeout: c.Timeout, CheckRedirect: stayOnHost}).Do(request)
	if err != nil {
		return none, c.describe(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody))
	if err != nil {
		return none, c.describe(err)
	}
	return c.interpret(response, body)
}

// stayOnHost follows the redirect of a renamed repository, but takes the token nowhere else.
func stayOnHost(next *http.Request, before []*http.Request) error {
	if first := before[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		return errors.New("redirected to another host")
	}
	if len(before) > maxRedirects {
		return errors.New("redirected too often")
	}
	return nil
}

func (c *Client) describe(err error) error {
	if timeout, ok := errors.AsType[interface {
		error
		Timeout() bool
	}](err); ok && timeout.Timeout() {
		return fmt.Errorf("no answer within %s", c.Timeout)
	}
	return cmp.Or(errors.Unwrap(err), err)
}

func (c *Client) interpret(response *http.Response, body []byte) (none record.HostedRepository, err error) {
	status, isLimited := response.StatusCode, c.noteLimit(response.Header)
	switch {
	case status == http.StatusOK:
		return parseRepository(body)
	case status == http.StatusUnauthorized:
		return none, errBadToken
	case status == http.StatusTooManyRequests || status == http.StatusForbidden && (isLimited || strings.Contains(string(body), "rate limit")):
		if !isLimited {
			c.notBefore = time.Now().Add(time.Minute)
		}
		return none, errRateLimited
	case status == http.StatusNotFound || status == http.StatusForbidden || status == http.StatusUnavailableForLegalReasons:
		return none, errUnavailable
	}
	return none, fmt.Errorf("GitHub answered with status %d", status)
}

// noteLimit reports whether the headers say when the next request may be made.
func (c *Client) noteLimit(header http.Header) bool {
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		c.notBefore = time.Now().Add(time.Duration(seconds) * time.Second)
		return true
	}
	reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	if err != nil || header.Get("X-Ratelimit-Remaining") != "0" {
		return false
	}
	c.notBefore = time.Unix(reset, 0)
	return true
}

type namedRepository struct {
	FullName string `json:"full_name"`
}

func parseRepository(body []byte) (record.HostedRepository, error) {
	var answer struct {
		namedRepository
		ID        int64           `json:"id"`
		NodeID    string          `json:"node_id"`
		CreatedAt string          `json:"created_at"`
		PushedAt  string          `json:"pushed_at"`
		Archived  bool            `json:"archived"`
		Fork      bool            `json:"fork"`
		Parent    namedRepository `json:"parent"`
		Source    namedRepository `json:"source"`
	}
	if json.Unmarshal(body, &answer) != nil || answer.ID == 0 || !strings.Contains(answer.FullName, "/") {
		return record.HostedRepository{}, errors.New("the answer does not describe a repository")
	}
	clean := func(text string) string { return record.Clean(text, record.MaxName) }
	return record.HostedRepository{
		ID: answer.ID, NodeID: clean(answer.NodeID), FullName: clean(answer.FullName), URL: "https://github.com/" + clean(answer.FullName),
		CreatedAt: clean(answer.CreatedAt), PushedAt: clean(answer.PushedAt), Archived: answer.Archived, Fork: answer.Fork,
		Parent: clean(answer.Parent.FullName), Source: clean(answer.Source.FullName),
	}, nil
}
