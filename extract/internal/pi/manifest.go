package pi

import (
	"cmp"
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// manifestFormat describes a pair of manifests: the legacy one and the namespaced one.
func manifestFormat(name string, parser func(*source.Sink) source.LineParser) *source.Format {
	return &source.Format{
		Name: "pi/" + name, Provider: provider, Version: parserVersion, IsSidecar: true, Lines: parser,
		Roots: func(home source.Home) []string {
			return source.Below(AgentDirs(home), name+".jsonl", "session-move/manifests/"+name+".jsonl")
		},
		// A backup of the agent directory has the manifests that explain its moved sessions.
		Matches:    func(path string) bool { return filepath.Base(path) == name+".jsonl" },
		Recognises: func(string, []byte) bool { return true },
	}
}

// Relocations is the manifest of moved sessions.
var Relocations = manifestFormat("relocations", func(sink *source.Sink) source.LineParser {
	return &relocationParser{sink: sink}
})

// LineageNames is the manifest of names given to chains of moved sessions.
var LineageNames = manifestFormat("relocation-lineages", func(sink *source.Sink) source.LineParser {
	return &lineageNameParser{sink: sink}
})

type relocationParser struct {
	sink       *source.Sink
	move       record.Relocation
	isInferred bool
}

func (p *relocationParser) Scan(s *jscan.Scanner) bool {
	p.move, p.isInferred = record.Relocation{Provider: provider, Replacements: -1}, false
	move := &p.move
	var nested record.Relocation
	for key := range s.Fields() {
		switch string(key) {
		case "metadata":
			scanOperation(s, &nested)
		case "metadata_json":
			var inner jscan.Scanner
			inner.Reset(s.Bytes())
			scanOperation(&inner, &nested)
		case "inferred":
			p.isInferred = s.Bool()
		default:
			scanRelocationField(key, s, move)
		}
	}
	move.Operation, move.Tool = cmp.Or(move.Operation, nested.Operation), cmp.Or(move.Tool, nested.Tool)
	move.SourceRepo, move.TargetRepo = cmp.Or(move.SourceRepo, nested.SourceRepo), cmp.Or(move.TargetRepo, nested.TargetRepo)
	return move.Source != "" && move.Destination != ""
}

func scanOperation(s *jscan.Scanner, move *record.Relocation) {
	for key := range s.Fields() {
		scanRelocationField(key, s, move)
	}
}

func scanRelocationField(key []byte, s *jscan.Scanner, move *record.Relocation) {
	setNumber := func(field *int64) {
		if number, ok := s.Float(); ok {
			*field = int64(number)
		}
	}
	switch string(key) {
	case "ts":
		move.Time = s.Time()
	case "fromCwd":
		move.FromCwd = s.Path()
	case "toCwd":
		move.ToCwd = s.Path()
	case "sourceSession":
		move.Source = s.Path()
	case "destinationSession":
		move.Destination = s.Path()
	case "parent":
		move.Parent = s.Path()
	case "sourceRepo":
		move.SourceRepo = s.Path()
	case "targetRepo":
		move.TargetRepo = s.Path()
	case "sourceSessionId":
		move.SourceID = s.Name()
	case "destinationSessionId":
		move.DestinationID = s.Name()
	case "mode":
		move.Mode = s.Name()
	case "operationType":
		move.Operation = s.Name()
	case "tool":
		move.Tool = s.Name()
	case "batchId":
		move.BatchID = s.Name()
	case "confidence":
		move.Confidence = s.Name()
	case "replacements":
		setNumber(&move.Replacements)
	case "sourceLinesAtEvent":
		setNumber(&move.SourceLines)
	case "sourceBytesAtEvent":
		setNumber(&move.SourceBytes)
	}
}

func (p *relocationParser) Apply() {
	move := p.move
	if move.Source == "" || move.Destination == "" || move.Time == 0 {
		p.sink.Problem(source.CodeBadRecord, "a relocation needs ts, sourceSession and destinationSession")
		return
	}
	move.SourceRef, move.DestinationRef = record.FileRef(move.Source), record.FileRef(move.Destination)
	// The key leaves out folders, so that a repaired line replaces the one it repairs.
	move.SourceLine = p.sink.Origin(record.NewKey("pi relocation").WithInt(int64(move.Time)).
		WithString(filepath.Base(move.SourceRef)).WithString(filepath.Base(move.DestinationRef)))
	move.Mode = cmp.Or(move.Mode, "move")
	if move.BatchID != "" {
		move.Operation = cmp.Or(move.Operation, "bucket_relocation")
	}
	move.Operation = cmp.Or(move.Operation, "session_relocation")
	if filepath.Base(filepath.Dir(p.sink.Path)) == "manifests" {
		move.Tool = cmp.Or(move.Tool, "pi-session-move")
	}
	move.Tool = cmp.Or(move.Tool, "pi-relocate")
	if move.Confidence = cmp.Or(move.Confidence, "medium"); !p.isInferred {
		move.Confidence = "authoritative"
	}
	switch {
	case move.Operation == "repo_move":
		move.Relation = record.RepoMove
	case move.Mode == "branch" || move.Mode == "diverge":
		move.Relation = record.Branched
	default:
		move.Relation = record.Moved
	}
	p.sink.Records.Relocations = append(p.sink.Records.Relocations, move)
}

type lineageNameParser struct {
	sink *source.Sink
	kind string
	name record.LineageName
}

func (p *lineageNameParser) Scan(s *jscan.Scanner) bool {
	p.kind = ""
	p.name = record.LineageName{Provider: provider}
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			p.kind = s.Name()
		case "name":
			p.name.Name = s.Name()
		case "root":
			p.name.Root = s.Path()
		case "currentSession":
			p.name.Current = s.Path()
		case "sessionId":
			p.name.SessionID = s.Name()
		case "created":
			p.name.Created = s.Time()
		case "updated":
			p.name.Updated = s.Time()
		case "source":
			p.name.Tool = s.Name()
		}
	}
	return p.name.Root != ""
}

func (p *lineageNameParser) Apply() {
	name := p.name
	if p.kind != "" && p.kind != "lineage_named" {
		return
	}
	if name.Root == "" || name.Name == "" {
		p.sink.Problem(source.CodeBadRecord, "a lineage name needs root and name")
		return
	}
	name.RootRef, name.CurrentRef = record.FileRef(name.Root), record.FileRef(name.Current)
	name.SourceLine = p.sink.Origin(record.NewKey("pi lineage name").WithString(filepath.Base(name.RootRef)).
		WithString(name.Name).WithInt(int64(cmp.Or(name.Updated, name.Created))))
	p.sink.Records.LineageNames = append(p.sink.Records.LineageNames, name)
}
