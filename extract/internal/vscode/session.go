package vscode

import (
	"cmp"
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	headerKeys  = record.NewKey("vscode header")
	requestKeys = record.NewKey("vscode request")
)

// session is the part of a chat's state that is kept.
type session struct {
	sink      *source.Sink
	id, title string
	created   record.Time
	// current is the chat's list of requests. all also has those that were removed, since they were billed.
	current, all []*request
	byID         map[string]*request
}

func readDocument(sink *source.Sink) error {
	return sink.ReadDocument(func(document *source.Document) {
		chat := session{sink: sink}
		document.Scan(func(s *jscan.Scanner) {
			s.AllowAnyLength()
			chat.scan(s)
		})
		chat.record()
	})
}

// scan reads the whole state.
func (c *session) scan(s *jscan.Scanner) {
	c.current = nil
	for key := range s.Fields() {
		c.scanField(string(key), s)
	}
}

func (c *session) scanField(name string, s *jscan.Scanner) {
	switch name {
	case "sessionId":
		c.id = s.Name()
	case "customTitle":
		c.title = s.Name()
	case "creationDate":
		c.created = s.Time()
	case "requests":
		c.appendRequests(s)
	}
}

func (c *session) appendRequests(s *jscan.Scanner) {
	for range s.Elements() {
		c.current = append(c.current, c.scanRequest(s))
	}
}

// scanRequest reads a request, which replaces an earlier one with its id.
func (c *session) scanRequest(s *jscan.Scanner) *request {
	scanned := &request{place: c.sink.Place()}
	start := s.Offset()
	for key := range s.Fields() {
		scanned.scanField(string(key), s)
	}
	scanned.place.Bytes = int32(s.Offset() - start)
	if s.Err() != nil {
		return scanned // The fault may have cost it the id that makes its key.
	}
	if earlier := c.byID[scanned.id]; earlier != nil && scanned.id != "" {
		*earlier = *scanned
		return earlier
	}
	if c.byID == nil {
		c.byID = map[string]*request{}
	}
	c.byID[scanned.id] = scanned
	c.all = append(c.all, scanned)
	return scanned
}

// record hands the session to the sink. The editor saves many chats that were never used, and
// those are no sessions.
func (c *session) record() {
	requests := c.all
	// A request gets its key with its result, so one that is still running waits.
	if last := len(requests) - 1; last >= 0 && !requests[last].isSettled {
		requests = requests[:last]
	}
	if len(requests) == 0 {
		return
	}
	sink := c.sink
	stem, _, _ := strings.Cut(filepath.Base(sink.Path), ".json")
	id := cmp.Or(c.id, record.Clean(stem, record.MaxName))
	sink.Session = record.Session{Identity: id, ProviderID: id, Born: c.created}
	sink.SetTitle([]byte(c.title), false)
	sink.SetCwd(workspaceFolder(sink))
	sink.MoveTo(source.RowPlace{Row: 1, Line: 1})
	sink.Event(source.Row{Key: headerKeys.WithString(id), Time: c.created, Type: []byte("session")})
	for i, r := range requests {
		r.place.Row = int32(i + 2)
		sink.MoveTo(r.place)
		// A fork stamps the requests that it copies with its own birth plus their position.
		isCopy := c.created != 0 && r.start == c.created+record.Time(i)
		if isCopy {
			sink.Session.Relation = record.Fork
		}
		r.record(sink, isCopy)
	}
}

func (r *request) record(sink *source.Sink, isCopy bool) {
	r.setContext(sink)
	key := sink.IDKey(requestKeys, []byte(r.id), r.start)
	if source.IsUniqueID([]byte(r.responseID)) {
		key = requestKeys.WithString(r.responseID)
	}
	flags := record.Message
	end := r.end()
	if isCopy {
		flags |= record.Restamped
		end = r.start
	}
	sink.Event(source.Row{Key: key, Time: r.start, Type: []byte("request"), Role: []byte("user"), Flags: flags | record.Prompt})
	r.recordUsage(sink, key)
	for i, call := range r.toolCalls() {
		callKey := key.WithInt(int64(i))
		sink.MCPCall(callKey, []byte(strings.ReplaceAll(call.server, " ", "-")), []byte(call.name))
		if call.failed {
			sink.ToolFailed(callKey)
		}
	}
	sink.Event(source.Row{Key: key.WithString("end"), Time: end, Type: []byte("response"), Role: []byte("assistant"), Flags: flags})
}

func (r *request) setContext(sink *source.Sink) {
	biller, model, hasBiller := strings.Cut(r.model, "/")
	if !hasBiller {
		biller = ""
		model = r.model
	}
	sink.SetModel([]byte(cmp.Or(r.resolvedModel, model)))
	sink.SetBiller([]byte(biller))
	sink.SetSkill([]byte(r.command))
	sink.SetClientVersion([]byte(r.version))
	sink.Session.ClientVersion = cmp.Or(record.ShortName(r.version), sink.Session.ClientVersion)
}

// end returns when the response was complete, or 0 if that is not recorded.
func (r *request) end() record.Time {
	if r.completed != 0 || r.start == 0 || r.elapsedMs == 0 {
		return r.completed
	}
	return r.start + record.Time(r.elapsedMs)
}

func (r *request) recordUsage(sink *source.Sink, key record.Key) {
	if r.unreadField != "" {
		sink.UnreadUsage("request", r.unreadField)
	}
	for _, total := range r.modelTotals {
		sink.Usage(key, []byte(total.model), record.UsageAmounts{Tokens: total.tokens})
		key = key.WithString("next model")
	}
	if len(r.modelTotals) > 0 {
		return
	}
	amounts := record.UsageAmounts{Partial: true}
	amounts.Input = max(r.own.Input, r.last.Input)
	amounts.Output = max(r.own.Output, r.last.Output)
	amounts.Reasoning = min(r.reasoning, amounts.Output)
	sink.Usage(key, nil, amounts)
}
