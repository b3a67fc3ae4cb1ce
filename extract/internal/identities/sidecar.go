// Package identities reads the sidecar in which people say which folders are one project.
package identities

import (
	"fmt"
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Sidecar is repo-identities.jsonl in the store's folder.
var Sidecar = &source.Format{
	Name: "store/repo-identities", Version: 2, IsSidecar: true,
	Roots: func(home source.Home) []string {
		if home.Store == "" {
			return nil
		}
		return []string{filepath.Join(home.Store, record.IdentityFile)}
	},
	Matches: func(path string) bool { return filepath.Base(path) == record.IdentityFile },
	Lines:   func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
}

// codeSecret is the problem of a line that astore cannot clean, since it only appends to sidecars.
const codeSecret = "secret_in_sidecar"

type parser struct {
	sink *source.Sink
	row  row
}

func (p *parser) Scan(s *jscan.Scanner) bool {
	p.row = scanRow(s)
	return p.row.Kind != ""
}

func (p *parser) Apply() {
	if p.row.isForeign() {
		return
	}
	if p.row.hadSecret {
		p.sink.Problem(codeSecret, "the remote may hold a secret, which astore does not keep; remove it from the line")
	}
	if fault := p.row.fault(); fault != "" {
		p.sink.Problem(source.CodeBadRecord, fault)
		return
	}
	p.sink.Records.RepoRecords = append(p.sink.Records.RepoRecords, record.RepoRecord{
		SourceLine: p.sink.Origin(p.sink.Place().Hash), Content: p.row.RepoLine,
	})
}

// row is a line while it is read. A field that cannot be used spoils the whole line: without its
// time or its path it would claim more than its author meant.
type row struct {
	record.RepoLine
	badField  string
	hadSecret bool
}

func scanRow(s *jscan.Scanner) row {
	var r row
	for key := range s.Fields() {
		if s.Peek() == 'n' {
			s.Skip()
			continue
		}
		r.scanField(string(key), s)
	}
	r.hadSecret = r.Scrub()
	return r
}

func (r *row) scanField(key string, s *jscan.Scanner) {
	if field := r.textField(key); field != nil {
		r.require(s.Peek() == '"', key, "text")
		*field = s.Path()
		return
	}
	switch key {
	case "validFrom":
		r.ValidFrom = r.scanTime(key, s)
	case "validTo":
		r.ValidTo = r.scanTime(key, s)
	case "timestamp":
		r.Timestamp = r.scanTime(key, s)
	case "manualReviewRequired":
		r.NeedsReview = new(s.Bool())
	case "evidence":
		r.Evidence = scanEvidence(s)
	case "metadata":
		r.Metadata = scanMetadata(s)
	}
}

func (r *row) textField(key string) *string {
	switch key {
	case "kind":
		return (*string)(&r.Kind)
	case "eventType":
		return &r.EventType
	case "id":
		return &r.ID
	case "repoIdentityId":
		return &r.IdentityID
	case "stableName":
		return &r.StableName
	case "displayName":
		return &r.DisplayName
	case "description":
		return &r.Description
	case "path":
		return &r.Path
	case "bucket":
		return &r.Bucket
	case "remoteUrl":
		return &r.Remote
	case "relatedRepoIdentityId":
		return &r.RelatedID
	case "relatedStableName":
		return &r.RelatedName
	case "fromPath":
		return &r.FromPath
	case "toPath":
		return &r.ToPath
	case "summary":
		return &r.Summary
	case "confidence":
		return &r.Confidence
	}
	return nil
}

func (r *row) scanTime(key string, s *jscan.Scanner) string {
	if s.Peek() != '"' {
		number, _ := s.Float()
		r.require(record.EpochTime(number) != 0, key, "an ISO 8601 time")
		return record.EpochTime(number).String()
	}
	text := s.Name()
	_, isTime := record.ParseTime([]byte(text))
	r.require(isTime || text == "", key, "an ISO 8601 time")
	return text
}

func (r *row) require(holds bool, key, what string) {
	if !holds && r.badField == "" {
		r.badField = fmt.Sprintf("%s is not %s", key, what)
	}
}

func (r *row) hasKnownKind() bool {
	return r.Kind == record.RepoIdentityLine || r.Kind == record.RepoObservationLine || r.Kind == record.RepoEventLine
}

// isForeign tells another program's kind of line from a slip in one of ours, which names an identity.
func (r *row) isForeign() bool {
	return r.Kind != "" && !r.hasKnownKind() && r.StableName == "" && r.IdentityID == ""
}

// fault says why the line cannot be used, or is empty.
func (r *row) fault() string {
	switch {
	case r.badField != "":
		return r.badField
	case r.Kind == record.RepoObservationLine:
		return r.observationFault()
	case r.Kind == record.RepoIdentityLine && r.StableName == "":
		return "a repo-identity needs stableName"
	case r.Kind == record.RepoEventLine && r.EventType == "":
		return "a repo-event needs eventType"
	case !r.hasKnownKind():
		return "kind is not repo-identity, repo-observation or repo-event"
	}
	return ""
}

func (r *row) observationFault() string {
	from, hasFrom := record.ParseTime([]byte(r.ValidFrom))
	to, hasTo := record.ParseTime([]byte(r.ValidTo))
	switch {
	case r.IdentityID == "" && r.StableName == "":
		return "a repo-observation needs repoIdentityId or stableName"
	case r.Path == "" && r.Bucket == "" && r.Remote == "":
		return "a repo-observation needs path, bucket or remoteUrl"
	case r.Path != "" && !record.IsAbsolute(r.Path):
		return "path is not absolute"
	case hasFrom && hasTo && to <= from:
		return "validTo is not after validFrom"
	}
	return ""
}
