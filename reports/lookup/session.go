package lookup

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"astore/reports/render"
	"astore/transform/ledger"
)

// FindSession returns the session that a person means by its id or its client's, the start of
// either, its title, or a file that holds it. path is the same text taken as an absolute path.
func FindSession(source ledger.Source, text, path string) (*ledger.Session, error) {
	all := source.Catalog().Sessions
	inFile := source.SessionsInFile(path)
	found := firstMatches(all,
		func(s *ledger.Session) bool { return s.ID == text || slices.Contains(inFile, s.ID) },
		func(s *ledger.Session) bool { return text != "" && (s.ProviderSessionID == text || s.AgentID == text) },
		func(s *ledger.Session) bool { return text != "" && strings.EqualFold(s.Title, text) },
		func(s *ledger.Session) bool { return hasIDPrefix(s, text) },
	)
	if len(found) == 0 {
		return nil, noSuchSession(all, text)
	}
	if parents := withoutOwnSubagents(found); len(parents) == 1 {
		return parents[0], nil
	}
	var ids []string
	for _, session := range found {
		ids = append(ids, session.ID)
	}
	return nil, fmt.Errorf("%q fits several sessions; choose %s", text, render.JoinWords(ids, "or"))
}

func hasIDPrefix(session *ledger.Session, prefix string) bool {
	const minLength = 4
	if len(prefix) < minLength {
		return false
	}
	hash := strings.TrimPrefix(session.ID, "ses_")
	return strings.HasPrefix(session.ID, prefix) ||
		strings.HasPrefix(hash, prefix) ||
		strings.HasPrefix(session.ProviderSessionID, prefix)
}

// withoutOwnSubagents drops the sub-agents of sessions that were found too. Some clients give a
// sub-agent its parent's id.
func withoutOwnSubagents(found []*ledger.Session) []*ledger.Session {
	isFound := map[string]bool{}
	for _, session := range found {
		isFound[session.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(found), func(s *ledger.Session) bool { return s.Top != s.ID && isFound[s.Top] })
}

func noSuchSession(all []ledger.Session, text string) error {
	var titles []string
	for i := range all {
		if title := all[i].Title; title != "" {
			titles = append(titles, strconv.Quote(title))
		}
	}
	return fmt.Errorf("there is no session %q; %s", text, DidYouMean(text, titles, "`astore sessions` lists them"))
}
