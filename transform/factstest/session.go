package factstest

import (
	"slices"

	"astore/extract/record"
	"astore/transform/sessions"
)

// Session is one file with one session in it. A test may change its fields.
type Session struct {
	File        record.File
	Observation record.Observation
	// Context is that of the rows to come.
	Context record.Context

	Events  []record.EventHeader
	Usage   []record.Usage
	Tools   []record.ToolUse
	Details []record.Detail

	builder *Builder
}

// Session adds a live session without rows.
func (b *Builder) Session(name, folder string) *Session {
	s := b.addFile("", LiveRoot, record.Live, name, folder)
	s.Observation.Session = record.Session{Identity: name, ProviderID: name, Cwd: folder}
	return s
}

func (b *Builder) addFile(host, root string, kind record.RootKind, name, folder string) *Session {
	path := root + "/" + record.BucketOf(folder) + "/" + name + ".jsonl"
	key := record.FileKey(host, path)
	s := &Session{
		File: record.File{
			Key: key, Host: host, Path: path, Root: root, RootKind: kind, Format: Provider, Present: true, Pass: 1,
			Stamp: record.Stamp{Size: 1, Inode: int64(key)},
		},
		Observation: record.Observation{
			Key: key.WithString(name), File: key, Pass: 1, Provider: Provider, Ref: record.FileRef(path),
			ID: record.PublicID("obs", host, path), Alias: record.PublicID("alias", host, path),
		},
		Context: record.Context{Cwd: folder, Model: Model},
		builder: b,
	}
	b.sessions = append(b.sessions, s)
	return s
}

// ID returns the session's id in the ledger.
func (s *Session) ID() string { return sessions.ID(s.Observation.Provider, s.Observation.Identity) }

// Say adds a message at each minute.
func (s *Session) Say(minutes ...int) *Session {
	for _, minute := range minutes {
		s.Events = append(s.Events, record.EventHeader{
			Position: record.Position{Observation: s.Observation.Key, Pass: s.File.Pass, Row: int32(len(s.Events) + 1)},
			Key:      s.builder.newKey(),
			Time:     At(minute),
			Context:  record.ContextID(s.builder.dictionary.Contexts.Number(s.Context)),
			Flags:    record.Message,
		})
	}
	return s
}

// LastEvent returns the last row, for a test to change.
func (s *Session) LastEvent() *record.EventHeader { return &s.Events[len(s.Events)-1] }

// Respond adds a message with a usage record of so many input tokens.
func (s *Session) Respond(minute int, tokens int64) *Session {
	event := s.Say(minute).LastEvent()
	s.Usage = append(s.Usage, record.Usage{
		Position:     event.Position,
		Key:          s.builder.newKey(),
		Time:         event.Time,
		Context:      event.Context,
		UsageAmounts: record.UsageAmounts{Tokens: record.Tokens{Input: tokens}},
	})
	return s
}

// Bill adds a message with a usage record.
func (s *Session) Bill(minute int, amounts record.UsageAmounts) *Session {
	s.Respond(minute, 0)
	s.Usage[len(s.Usage)-1].UsageAmounts = amounts
	return s
}

// Note adds a message with a detail.
func (s *Session) Note(minute int, values record.DetailValues) *Session {
	event := s.Say(minute).LastEvent()
	s.Details = append(s.Details, record.Detail{
		Position: event.Position, Key: s.builder.newKey(), Time: event.Time, Context: event.Context, DetailValues: values,
	})
	return s
}

// Call adds a message that calls a tool.
func (s *Session) Call(minute int, tool string) *Session {
	event := s.Say(minute).LastEvent()
	name := record.KindID(s.builder.dictionary.Kinds.Number(record.Kind{Type: tool}))
	s.Tools = append(s.Tools, record.ToolUse{
		Position: event.Position, Key: s.builder.newKey(), Time: event.Time, Context: event.Context, Name: name,
	})
	return s
}

// Fail adds a message that says that the last call failed.
func (s *Session) Fail(minute int) *Session { return s.Finish(minute, record.ToolResult{Failed: true}) }

// Finish adds a message with a result of the last call.
func (s *Session) Finish(minute int, result record.ToolResult) *Session {
	event := s.Say(minute).LastEvent()
	s.Tools = append(s.Tools, record.ToolUse{
		Position: event.Position, Key: s.Tools[len(s.Tools)-1].Key, Time: event.Time, Context: event.Context,
		Succeeded: !result.Failed, ToolResult: result,
	})
	return s
}

// In changes the folder of the rows to come.
func (s *Session) In(folder string) *Session {
	s.Context.Cwd = folder
	return s
}

// Delete deletes the file. The store keeps its rows.
func (s *Session) Delete() { s.File.Present = false }

// Copy adds a session that begins with this one's rows, and does not say where they came from.
func (s *Session) Copy(name string) *Session {
	return s.copyRowsTo(s.builder.Session(name, s.Observation.Cwd))
}

// Fork adds a copy that names this session as its parent.
func (s *Session) Fork(name string) *Session {
	fork := s.Copy(name)
	fork.Observation.Lineage = record.Lineage{Relation: record.Fork, Parent: s.Observation.Identity}
	return fork
}

// Subagent adds a session without rows that works for this one.
func (s *Session) Subagent(name string) *Session {
	subagent := s.builder.Session(name, s.Observation.Cwd)
	subagent.Observation.Lineage = record.Lineage{Relation: record.Subagent, Parent: s.Observation.Identity}
	return subagent
}

// Move adds a copy in another folder, which a manifest records as taking this session's place.
func (s *Session) Move(name, folder string, minute int) *Session {
	return s.relocate(name, folder, minute, record.Moved, "move")
}

// Diverge adds a copy in another folder, which a manifest records as a branch of this session.
func (s *Session) Diverge(name, folder string, minute int) *Session {
	return s.relocate(name, folder, minute, record.Branched, "diverge")
}

func (s *Session) relocate(name, folder string, minute int, relation record.Relation, mode string) *Session {
	moved := s.copyRowsTo(s.builder.Session(name, folder))
	moved.Observation.ProviderID = s.Observation.ProviderID
	moved.Observation.IsCopy = true
	s.builder.Relocate(record.Relocation{
		Time: At(minute), Relation: relation, Mode: mode,
		Source: s.File.Path, Destination: moved.File.Path, FromCwd: s.Observation.Cwd, ToCwd: folder,
	})
	return moved
}

// BackUp adds another file of the same session, below a folder of backups.
func (s *Session) BackUp(root string) *Session { return s.sameSession("", root, record.Backup) }

// OnHost adds the same file on another machine.
func (s *Session) OnHost(host string) *Session { return s.sameSession(host, LiveRoot, record.Live) }

func (s *Session) sameSession(host, root string, kind record.RootKind) *Session {
	other := s.builder.addFile(host, root, kind, s.Observation.Identity, s.Observation.Cwd)
	other.Observation.Session = s.Observation.Session
	return s.copyRowsTo(other)
}

func (s *Session) copyRowsTo(other *Session) *Session {
	other.Events = slices.Clone(s.Events)
	for i := range other.Events {
		other.Events[i].Observation = other.Observation.Key
	}
	other.Usage = slices.Clone(s.Usage)
	for i := range other.Usage {
		other.Usage[i].Observation = other.Observation.Key
	}
	other.Tools = slices.Clone(s.Tools)
	for i := range other.Tools {
		other.Tools[i].Observation = other.Observation.Key
	}
	other.Details = slices.Clone(s.Details)
	for i := range other.Details {
		other.Details[i].Observation = other.Observation.Key
	}
	return other
}
