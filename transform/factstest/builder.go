// Package factstest builds facts in memory, for the tests of rules. A test describes sessions and
// what happened to their files, and gets the facts or the ledger that a run would have.
//
// Times are minutes after Start. A session's name is its identity, its client's id and its file's name.
package factstest

import (
	"fmt"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform"
	"astore/transform/ledger"
)

// What all sessions have, unless a test changes it.
const (
	Host     = "laptop"
	Provider = "client"
	Model    = "small"
	LiveRoot = "/home/demo/.client/sessions"
)

// Start is minute 0.
var Start = time.Date(2026, time.January, 1, 9, 0, 0, 0, time.UTC)

// Day is the number of minutes in a day.
const Day = 24 * 60

// At returns the time of a minute.
func At(minute int) record.Time { return record.TimeOf(Start.Add(time.Duration(minute) * time.Minute)) }

// Builder collects sessions and sidecar lines.
type Builder struct {
	// Inventory takes the tables that no method fills, such as Checkouts or Tombstones.
	ledger.Inventory

	sessions   []*Session
	dictionary record.Dictionary
	lines      map[string]int32
	keys       int64
}

// New returns a builder without sessions.
func New() *Builder { return &Builder{lines: map[string]int32{}} }

// Facts returns the facts so far. Changing their rows does not change the builder.
func (b *Builder) Facts() *ledger.Facts {
	facts := &ledger.Facts{Inventory: b.Inventory}
	facts.Contexts = slices.Clone(b.dictionary.Contexts.Values())
	facts.Kinds = slices.Clone(b.dictionary.Kinds.Values())
	for _, s := range b.sessions {
		facts.Files = append(facts.Files, s.File)
		facts.Observations = append(facts.Observations, s.Observation)
		facts.Events = append(facts.Events, s.Events...)
		facts.Usage = append(facts.Usage, s.Usage...)
		facts.Tools = append(facts.Tools, s.Tools...)
		facts.Details = append(facts.Details, s.Details...)
	}
	return facts
}

// Ledger derives the ledger of the facts so far.
func (b *Builder) Ledger() *ledger.Ledger { return Derive(b.Facts()) }

// Derive derives a ledger as a run on Host does.
func Derive(facts *ledger.Facts) *ledger.Ledger {
	return transform.Derive(facts, transform.Options{Host: Host, Grain: transform.DefaultGrain})
}

// Line returns the next line of a sidecar.
func (b *Builder) Line(sidecar string) record.SourceLine {
	b.lines[sidecar]++
	return record.SourceLine{File: record.FileKey("", sidecar), Path: sidecar, Line: b.lines[sidecar], Key: b.newKey()}
}

// Curate adds lines to the sidecar of repo identities.
func (b *Builder) Curate(lines ...record.RepoLine) {
	for _, line := range lines {
		b.RepoRecords = append(b.RepoRecords, record.RepoRecord{SourceLine: b.Line(record.IdentityFile), Content: line})
	}
}

// Claim returns the line that gives a folder to a project.
func Claim(project, folder string) record.RepoLine {
	return record.RepoLine{Kind: record.RepoObservationLine, StableName: project, Path: folder}
}

// Overlay adds a line to the sidecar of lineage overlays.
func (b *Builder) Overlay(overlay record.Overlay) {
	overlay.SourceLine = b.Line("lineage-overlays.jsonl")
	overlay.Provider = Provider
	b.Overlays = append(b.Overlays, overlay)
}

// Edge adds an overlay that says that one session came from another.
func (b *Builder) Edge(from, to *Session, lineageKind string) {
	b.Overlay(record.Overlay{Kind: record.EdgeOverlay, Subject: from.File.Path, Destination: to.File.Path, LineageKind: lineageKind})
}

// Mark adds a line to the sidecar of marks.
func (b *Builder) Mark(mark record.MarkRecord) {
	mark.SourceLine = b.Line("observation-marks.jsonl")
	b.MarkRecords = append(b.MarkRecords, mark)
}

// Relocate adds a record to the manifest of moves. Only its paths, folders, time and kind need be set.
func (b *Builder) Relocate(move record.Relocation) {
	move.SourceLine = b.Line("relocations.jsonl")
	move.Provider = Provider
	move.SourceRef = record.FileRef(move.Source)
	move.DestinationRef = record.FileRef(move.Destination)
	move.Tool = "mover"
	move.Confidence = ledger.Authoritative
	b.Relocations = append(b.Relocations, move)
}

// Work adds a session with a message each minute, from the start of a day on. The client recorded
// the remote, unless that is empty.
func (b *Builder) Work(folder, remote string, day, minutes int) *Session {
	s := b.Session(fmt.Sprint("work", len(b.sessions)), folder)
	s.Observation.Remote = remote
	for minute := range minutes + 1 {
		s.Say(day*Day + minute)
	}
	return s
}

func (b *Builder) newKey() record.Key {
	b.keys++
	return record.NewKey("test").WithInt(b.keys)
}
