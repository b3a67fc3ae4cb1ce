package forget

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
	"astore/transform/projects"
)

// removeMentions drops the records of sidecars, manifests and agents that mention something that is
// gone. surviving are the places in which a row stays.
func (s *sweep) removeMentions(timeline *projects.Timeline, surviving []ledger.Dimensions) {
	s.removeCuratedProjects(timeline, surviving)
	s.removeAgentsOfGoneFolders()
	s.removeManualExports()
	for _, place := range surviving {
		s.names.keepFoldersAbove(place.Folder)
	}
	hostOfFile := map[record.Key]string{}
	roots := map[string]bool{}
	for i := range s.facts.Files {
		file := &s.facts.Files[i]
		hostOfFile[file.Key] = file.Host
		roots[file.Root] = true
	}
	for root := range roots {
		s.names.keepFoldersAbove(root + "/.")
	}

	for _, table := range recordTables(&s.facts.Inventory) {
		for _, changed := range s.names.filterList(table) {
			s.isChanged = true
			line := sourceLineOf(changed)
			if line.Path == "" {
				continue
			}
			host := hostOfFile[line.File]
			s.hosts[cmp.Or(host, s.rules.Host)] = true
			if host == "" {
				s.sidecars[line.Path] = true
			}
		}
	}
	s.facts.Renumber()
}

// filesWithRecords returns the keys of the files that a remaining record was read from.
func (s *sweep) filesWithRecords() map[record.Key]bool {
	files := map[record.Key]bool{}
	for _, table := range recordTables(&s.facts.Inventory) {
		for _, element := range table.Seq2() {
			files[sourceLineOf(element).File] = true
		}
	}
	return files
}

// removeCuratedProjects drops what the sidecar says of a forgotten project, unless work on it has gone on.
func (s *sweep) removeCuratedProjects(timeline *projects.Timeline, surviving []ledger.Dimensions) {
	hasRows := map[string]bool{}
	for _, place := range surviving {
		hasRows[place.Project] = true
	}
	isGone := func(key string) bool { return key != "" && !hasRows[key] && s.index.ProjectBefore(key) != 0 }
	for key, identityID := range timeline.IdentityIDs() {
		if isGone(key) {
			s.names.remove(tombstone.Forgotten, identityID)
		} else if hasRows[key] {
			s.names.keep(identityID)
		}
	}
	s.facts.RepoRecords = sliceutil.Filter(s.facts.RepoRecords, func(line record.RepoRecord) bool {
		if !isGone(line.Content.StableName) && !isGone(line.Content.RelatedName) {
			return true
		}
		s.isChanged = true
		s.sidecars[line.Path] = true
		return false
	})
}

// removeAgentsOfGoneFolders removes the ids of such agents, so that their log and edits go too.
func (s *sweep) removeAgentsOfGoneFolders() {
	for i := range s.facts.KnownAgents {
		agent := &s.facts.KnownAgents[i].Agent
		if cause := s.names.cause(agent.Folder); cause != tombstone.Kept {
			s.names.remove(cause, agent.ID)
		} else {
			s.names.keep(agent.ID)
		}
	}
}

// removeManualExports removes the paths of the files that people exported only from sessions that are gone.
func (s *sweep) removeManualExports() {
	for _, export := range s.facts.Exports {
		cause := tombstone.Kept
		isStillNeeded := false
		for _, mention := range export.Mentions {
			cause = max(cause, s.index.Names.Cause(mention))
			isStillNeeded = isStillNeeded || s.names.isInUse[mention]
		}
		if cause != tombstone.Kept && !isStillNeeded {
			s.names.remove(cause, export.Path)
		}
	}
}
