package source

import (
	"cmp"
	"time"

	"astore/extract/record"
)

// batchRows is the number of records that a worker gathers before handing them on.
const batchRows = 12288

// Options are the settings that parsers obey.
type Options struct {
	// Titles keeps the titles that no person is known to have set.
	Titles bool
	// Now bounds the times that are believed.
	Now time.Time
	// HomeDir is the home directory that is read.
	HomeDir string
}

// Sink receives what a parser finds in one file.
type Sink struct {
	Path string
	// Session is filled in by the parser. Its Identity must be set before the first event.
	Session record.Session
	// IsNamedByPath is set for a session that stays the same one whatever id a later reading finds.
	IsNamedByPath bool
	// ResumeArgs is set for each session by a parser whose command needs more than Format.Resume is given.
	ResumeArgs []string
	// Records are appended to by the parser.
	Records *record.SidecarRecords

	worker *Worker
	format *Format
	result *record.FileResult

	// observation is zero until the session has its first event.
	observation record.Key
	context     record.Context
	contextID   record.ContextID
	isNumbered  bool

	place     RowPlace
	last      record.EventHeader
	rereading bool
	// rowText is the current row, while its parser applies it.
	rowText []byte
	// unreadKinds are hashes of the row types that were reported as unread usage.
	unreadKinds []record.Key
	// futureTime is the earliest time that was too far ahead to be believed.
	futureTime record.Time
	sessions   sessionCache
	// usageContext is the context of the last usage record.
	usageContext record.Context
}

// RowPlace is where a row stands in its file.
type RowPlace struct {
	Row, Line, Bytes int32
	Offset           int64
	Hash             record.Key
}

// Row is what a parser says of one event.
type Row struct {
	Key                 record.Key
	Time                record.Time
	Type, Subtype, Role []byte
	Flags               record.Flags
}

// Options returns the settings that parsers obey.
func (s *Sink) Options() Options { return s.worker.options }

// Place is where the current row stands.
func (s *Sink) Place() RowPlace { return s.place }

// MoveTo makes a row the current one. The rows of a Lines format are placed for it.
func (s *Sink) MoveTo(place RowPlace) { s.place = place }

// Origin describes the current row as the source of a sidecar record.
func (s *Sink) Origin(key record.Key) record.SourceLine {
	return record.SourceLine{File: s.result.File.Key, Path: s.Path, Line: s.place.Line, Key: key}
}

// Reread asks for a file that was continued from its cursor to be read from its start instead,
// and reports whether that will happen.
func (s *Sink) Reread() bool {
	s.rereading = s.result.Continued
	return s.rereading
}

// SetTitle keeps a title if a person set it or the options ask for all. Otherwise it clears the
// title, which is then out of date.
func (s *Sink) SetTitle(title []byte, byUser bool) {
	s.Session.Title = ""
	s.Session.TitleByUser = false
	if byUser || s.worker.options.Titles {
		s.Session.Title = record.Clean(string(title), record.MaxName)
		s.Session.TitleByUser = byUser
	}
}

// SetCwd sets the folder of this and later rows. Here and in the other setters, empty means no change.
func (s *Sink) SetCwd(cwd []byte) {
	s.set(&s.context.Cwd, cwd, record.MaxPath)
	if s.Session.Cwd == "" {
		s.Session.Cwd = s.context.Cwd
	}
}

// SetBranch sets the git branch of this and later rows.
func (s *Sink) SetBranch(branch []byte) { s.set(&s.context.Branch, branch, record.MaxName) }

// SetModel sets the model of this and later rows.
func (s *Sink) SetModel(model []byte) { s.set(&s.context.Model, model, record.MaxName) }

// Model is the model in force.
func (s *Sink) Model() string { return s.context.Model }

func (s *Sink) set(field *string, value []byte, limit int) {
	if len(value) > 0 && *field != string(value) {
		*field, s.isNumbered = record.Clean(string(value), limit), false
	}
}

// Event records the current row. Usage and tool records that follow belong to it.
func (s *Sink) Event(row Row) {
	if s.observation == 0 {
		s.observation = s.observationKey(s.Session.ProviderID, s.Session.AgentID)
	}
	if !s.isNumbered {
		s.contextID = s.worker.contextID(s.context)
		s.isNumbered = true
	}
	if row.Time != 0 && !s.worker.isBelievable(row.Time) {
		s.Problem(CodeBadTime, "the row's time is before 2010 or more than a year ahead, so the row has none")
		if row.Time > earliestBelievable {
			s.futureTime = record.Earliest(s.futureTime, row.Time)
		}
		row.Time = 0
	}
	s.last = record.EventHeader{
		Position: record.Position{Observation: s.observation, Pass: s.result.File.Pass, Row: s.place.Row},
		Key:      row.Key, Time: row.Time, Context: s.contextID, Flags: row.Flags,
	}
	if s.worker.rows.Len() >= batchRows {
		s.worker.Flush()
	}
	rows := s.worker.rows
	rows.Events = append(rows.Events, record.Event{
		EventHeader: s.last, Kind: s.worker.kindID(row.Type, row.Subtype, row.Role),
		Bytes: s.place.Bytes, Offset: s.place.Offset, Hash: s.place.Hash,
		ParserVersion: int32(s.format.Version),
	})
}

func (s *Sink) observationKey(providerID, agentID string) record.Key {
	if s.IsNamedByPath {
		return s.result.File.Key
	}
	return s.result.File.Key.WithString(providerID).WithString(agentID)
}

// NoSession says that the file is no session, though it looks like one, and withdraws what earlier
// parser versions recorded for it. Call it before any event. A file of lines is read no further.
func (s *Sink) NoSession() { s.result.NoSession = true }

// YieldToOriginal is for an event that repeats what another file may hold. The records that follow
// are dated a millisecond later, so that of two rows with one time the original owns them.
func (s *Sink) YieldToOriginal() {
	if s.last.Time != 0 {
		s.last.Time++
	}
}

// Detail records a detail of the current row, under a key that its copies share.
func (s *Sink) Detail(key record.Key, values record.DetailValues) {
	values.Name = record.ShortName(values.Name)
	s.worker.rows.Details = append(s.worker.rows.Details, record.Detail{
		Position:     s.last.Position,
		Key:          key,
		Time:         s.last.Time,
		Context:      s.last.Context,
		DetailValues: values,
	})
}

// EndSession completes a session, so that a file that holds several can begin the next. Their
// ProviderID or AgentID must differ. A session without events is dropped.
func (s *Sink) EndSession() {
	if s.observation != 0 {
		s.result.Observations = append(s.result.Observations, s.describe())
	}
	s.Session = record.Session{}
	s.observation = 0
	s.context = record.Context{}
	s.isNumbered = false
}

func (s *Sink) describe() record.Observation {
	file := &s.result.File
	provider := s.format.Provider
	s.Session.Identity = cmp.Or(s.Session.Identity, s.Session.ProviderID)
	observation := record.Observation{
		Key:      s.observation,
		File:     file.Key,
		Pass:     file.Pass,
		Provider: provider,
		SourceID: record.SourceOf(provider, file.RootKind, file.Root, file.Path).ID(),
		Ref:      record.FileRef(file.Path),
		Session:  s.Session,
		Alias:    record.PublicID("session", provider, s.Session.ProviderID, file.Path),
	}
	observation.ID = record.PublicID("obs", observation.SourceID, file.Path)
	if s.format.AliasByPath {
		observation.Alias = record.PublicID("session", provider, file.Path)
	}
	observation.ResumeArgs = s.resumeArgs()
	return observation
}
