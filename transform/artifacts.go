package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

func (d *derivation) deriveArtifacts() {
	if len(d.facts.Exports) == 0 {
		return
	}
	mentioned := map[record.Key][]*ledger.Session{}
	for i := range d.ledger.Sessions {
		// A sub-agent with an AgentID only borrows its parent's id.
		if session := &d.ledger.Sessions[i]; session.AgentID == "" {
			key := record.MentionKey(session.ProviderSessionID)
			mentioned[key] = append(mentioned[key], session)
		}
	}
	mentions := map[record.Key][]record.Key{}
	for _, export := range d.facts.Exports {
		mentions[export.File] = export.Mentions
	}
	for i := range d.facts.Files {
		file := &d.facts.Files[i]
		keys, isExport := mentions[file.Key]
		if !isExport {
			continue
		}
		export := ledger.ManualExport{
			ID: record.PublicID("artifact", "manual-export", file.Path), Host: d.hostName(file.Host), Path: file.Path,
			Root: file.Root, Size: file.Size, Lines: file.Lines, Modified: file.ModifiedAt(), SHA256: file.SHA256,
		}
		linkExport(&export, keys, mentioned)
		d.ledger.ManualExports = append(d.ledger.ManualExports, export)
	}
	slices.SortFunc(d.ledger.ManualExports, func(a, b ledger.ManualExport) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Host, b.Host))
	})
}

func linkExport(e *ledger.ManualExport, keys []record.Key, mentioned map[record.Key][]*ledger.Session) {
	e.ProviderSessionIDs, e.Sessions = []string{}, []string{}
	for _, key := range keys {
		for i, session := range mentioned[key] {
			if e.Sessions = append(e.Sessions, session.ID); i == 0 {
				e.ProviderSessionIDs = append(e.ProviderSessionIDs, session.ProviderSessionID)
			}
		}
	}
	slices.Sort(e.ProviderSessionIDs)
	slices.Sort(e.Sessions)
	switch len(e.ProviderSessionIDs) {
	case 0:
		e.Kind = ledger.UnmatchedExport
	case 1:
		e.Kind = ledger.SessionExport
	default:
		e.Kind = ledger.SessionBundle
	}
}
