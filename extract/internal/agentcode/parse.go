package agentcode

import (
	"slices"

	"astore/extract/internal/agentfile"
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var errUnknownVersion = source.Fault{Code: agentfile.CodeUnknownVersion, Message: "has a version other than 1, 2 or 3"}

type file struct {
	// version is nil when the file has none that is a number.
	version   *int
	windows   []*window
	sidekicks []row
}

// window is one window's workspace, in the old shape, the new one, or both.
type window struct {
	projects, tabs []string
	activeProject  string
	activeTab      string
	rows           []row
	// leaves, detached and buried are the old owners.
	leaves, detached, buried []holding
	lanes, pins, drafts      []string
	isMalformed              bool
}

// holding is an old owner's claim to a row for a tab. A buried one carries a copy of the row.
type holding struct {
	id, tab string
	row     *row
}

type row struct {
	id, cwd, title, kind, runtime     string
	session, sessionSource            string
	project, identity, nameID         string
	linkedParent, orchestrationParent string
	joined, lastActive                record.Time
}

func keyOf(key []byte) string { return record.Clean(string(key), record.MaxName) }

func parse(data []byte) (f file, err error) {
	var only *window
	var hasWindows, isUnknown bool
	err = agentfile.Scan(data, func(s *jscan.Scanner) {
		for key := range s.Fields() {
			switch string(key) {
			case "version":
				number, ok := s.Float()
				if isUnknown = number != 1 && number != 2 && number != 3; ok {
					f.version = new(int(number))
				}
			case "workspace":
				only = scanWorkspace(s)
			case "windows":
				hasWindows = s.Peek() == '['
				f.windows = scanWindows(s)
			case "sidekicks":
				s.Within("records", func() { f.sidekicks = scanSidekicks(s) })
			}
		}
	})
	if !hasWindows && only != nil {
		f.windows = []*window{only}
	}
	switch {
	case err != nil:
	case isUnknown:
		err = errUnknownVersion
	case !hasWindows && only == nil:
		err = agentfile.Malformed("has neither a list of windows nor a workspace")
	case slices.ContainsFunc(f.windows, func(w *window) bool { return w.isMalformed }):
		err = agentfile.Malformed("has projects or tabs that are no array, or sessions that are no object")
	}
	return f, err
}

func scanWindows(s *jscan.Scanner) (windows []*window) {
	isSeen := map[string]bool{}
	for range s.Elements() {
		var id string
		var workspace *window
		for key := range s.Fields() {
			switch string(key) {
			case "windowId":
				id = s.Name()
			case "workspace":
				workspace = scanWorkspace(s)
			}
		}
		if workspace != nil && !isSeen[id] {
			isSeen[id], windows = id != "", append(windows, workspace)
		}
	}
	return windows
}

func scanWorkspace(s *jscan.Scanner) *window {
	if s.Peek() != '{' {
		return nil
	}
	w := &window{}
	for key := range s.Fields() {
		w.scanField(string(key), s)
	}
	return w
}

func (w *window) expect(s *jscan.Scanner, opener byte) {
	w.isMalformed = w.isMalformed || s.Peek() != opener
}

func (w *window) scanField(key string, s *jscan.Scanner) {
	switch key {
	case "projects":
		w.expect(s, '[')
		w.projects = scanEach(s, "id")
	case "tabs":
		w.expect(s, '[')
		for range s.Elements() {
			w.scanTab(s)
		}
	case "activeProjectId":
		w.activeProject = s.Name()
	case "activeTabId":
		w.activeTab = s.Name()
	case "sessions":
		w.expect(s, '{')
		for id := range s.Fields() {
			if found := scanRow(s); found != nil {
				found.id = keyOf(id)
				w.rows = append(w.rows, *found)
			}
		}
	case "stage":
		s.Within("lanes", func() { w.lanes = scanEach(s, "selectedSessionId") })
	case "pinnedSessionIds":
		for range s.Elements() {
			w.pins = append(w.pins, s.Name())
		}
	case "drafts":
		for id := range s.Fields() {
			w.drafts = append(w.drafts, keyOf(id))
		}
	case "detachedSessions":
		for id := range s.Fields() {
			w.detached = append(w.detached, scanHolding(s, keyOf(id)))
		}
	case "buried":
		for range s.Elements() {
			w.buried = append(w.buried, scanHolding(s, ""))
		}
	}
}

// scanEach returns one field of each object in an array.
func scanEach(s *jscan.Scanner, key string) (values []string) {
	for range s.Elements() {
		s.Within(key, func() { values = append(values, s.Name()) })
	}
	return values
}

func (w *window) scanTab(s *jscan.Scanner) {
	var id string
	var leaves []string
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			id = s.Name()
		case "root":
			leaves = scanLeaves(s, leaves)
		}
	}
	w.tabs = append(w.tabs, id)
	for _, leaf := range leaves {
		w.leaves = append(w.leaves, holding{id: leaf, tab: id})
	}
}

func scanLeaves(s *jscan.Scanner, leaves []string) []string {
	for key := range s.Fields() {
		switch string(key) {
		case "sessionId":
			leaves = append(leaves, s.Name())
		case "a", "b":
			leaves = scanLeaves(s, leaves)
		}
	}
	return leaves
}

func scanHolding(s *jscan.Scanner, id string) holding {
	held := holding{id: id}
	for key := range s.Fields() {
		switch string(key) {
		case "sessionId":
			held.id = s.Name()
		case "projectTabId", "sourceTabId":
			held.tab = s.Name()
		case "sessionMeta":
			held.row = scanRow(s)
		}
	}
	return held
}

func scanSidekicks(s *jscan.Scanner) (rows []row) {
	for range s.Elements() {
		var id string
		var created, lastActive record.Time
		var meta *row
		for key := range s.Fields() {
			switch string(key) {
			case "sessionId":
				id = s.Name()
			case "createdAt":
				created = scanDate(s)
			case "lastActiveAt":
				lastActive = scanDate(s)
			case "meta":
				meta = scanRow(s)
			}
		}
		if meta != nil && id != "" {
			meta.id, meta.joined, meta.lastActive = id, created, lastActive
			rows = append(rows, *meta)
		}
	}
	return rows
}

func scanRow(s *jscan.Scanner) *row {
	if s.Peek() != '{' {
		return nil
	}
	r := &row{}
	labels := map[string]*string{
		"title": &r.title, "kind": &r.kind, "providerRuntime": &r.runtime, "projectId": &r.project,
		"providerSessionId": &r.session, "providerSessionIdSource": &r.sessionSource,
		"tldrIdentity": &r.identity, "agentNameId": &r.nameID,
		"linkedParentId": &r.linkedParent, "orchestrationParentId": &r.orchestrationParent,
	}
	for key := range s.Fields() {
		switch field := labels[string(key)]; {
		case field != nil:
			*field = s.Name()
		case string(key) == "cwd":
			r.cwd = s.Path()
		case string(key) == "joinedAt":
			r.joined = scanDate(s)
		}
	}
	return r
}

// scanDate reads epoch milliseconds. A migrated row has a small ordinal there, which is no date.
func scanDate(s *jscan.Scanner) record.Time {
	if number, _ := s.Float(); number >= 1e11 && number < agentfile.TimeLimit {
		return record.Time(number)
	}
	return 0
}
