package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// linkManualExports returns the files that people exported by hand, each with the sessions that it
// names, sorted by path.
func linkManualExports(inventory *ledger.Inventory, all []ledger.Session, host string) []ledger.ManualExport {
	if len(inventory.Exports) == 0 {
		return nil
	}
	sessionsByMention := map[record.Key][]*ledger.Session{}
	for i := range all {
		// A sub-agent with an AgentID only borrows its parent's id.
		if session := &all[i]; session.AgentID == "" {
			key := record.MentionKey(session.ProviderSessionID)
			sessionsByMention[key] = append(sessionsByMention[key], session)
		}
	}
	mentionsByFile := map[record.Key][]record.Key{}
	for _, export := range inventory.Exports {
		mentionsByFile[export.File] = export.Mentions
	}

	var exports []ledger.ManualExport
	for i := range inventory.Files {
		file := &inventory.Files[i]
		mentions, isExport := mentionsByFile[file.Key]
		if !isExport {
			continue
		}
		export := newManualExport(file, host)
		for _, mention := range mentions {
			named := sessionsByMention[mention]
			if len(named) > 0 {
				export.ProviderSessionIDs = append(export.ProviderSessionIDs, named[0].ProviderSessionID)
			}
			for _, session := range named {
				export.Sessions = append(export.Sessions, session.ID)
			}
		}
		slices.Sort(export.ProviderSessionIDs)
		slices.Sort(export.Sessions)
		export.Kind = manualExportKind(len(export.ProviderSessionIDs))
		exports = append(exports, export)
	}
	slices.SortFunc(exports, func(a, b ledger.ManualExport) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Host, b.Host))
	})
	return exports
}

func newManualExport(file *record.File, host string) ledger.ManualExport {
	return ledger.ManualExport{
		ID:                 record.PublicID("artifact", "manual-export", file.Path),
		Host:               cmp.Or(file.Host, host),
		Path:               file.Path,
		Root:               file.Root,
		Size:               file.Size,
		Lines:              file.Lines,
		Modified:           file.ModifiedAt(),
		SHA256:             file.SHA256,
		ProviderSessionIDs: []string{},
		Sessions:           []string{},
	}
}

func manualExportKind(namedSessions int) string {
	switch namedSessions {
	case 0:
		return ledger.UnmatchedExport
	case 1:
		return ledger.SessionExport
	}
	return ledger.SessionBundle
}
