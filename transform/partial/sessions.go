package partial

import (
	"strconv"
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// addSessions adds the observations that have a chosen row, and their files.
func (s *selector) addSessions(inv *ledger.Inventory, graph *sessions.Graph) {
	isAdded := map[record.Key]bool{}
	for i := range graph.Observations {
		observation := graph.Observation(graph.Observations[i].Key)
		folder, hasRows := s.firstFolders[observation.Key]
		if !hasRows {
			continue
		}
		file := newFile(s.hashed(observation.File))
		file.Format = observation.FileRecord.Format
		file.Present = observation.FileRecord.Present
		file.Pass = observation.FileRecord.Pass
		if !isAdded[file.Key] {
			isAdded[file.Key] = true
			inv.Files = append(inv.Files, file)
		}
		inv.Observations = append(inv.Observations, record.Observation{
			Key:      s.hashed(observation.Key),
			File:     file.Key,
			Pass:     observation.Pass,
			Provider: observation.Provider,
			ID:       s.hashedID(observation.ID),
			Alias:    s.hashedID(observation.Alias),
			SourceID: record.SourceOf(observation.Provider, file.RootKind, file.Root, file.Path).ID(),
			Ref:      record.FileRef(file.Path),
			Session:  sessionOf(observation, folder),
		})
	}
}

// hashedID returns another public id with the same prefix.
func (s *selector) hashedID(id string) string {
	prefix, _, _ := strings.Cut(id, "_")
	return record.PublicID(prefix, id, strconv.FormatInt(int64(s.Salt), 16))
}

// sessionOf keeps the ids by which copies of a session, and its relatives, are recognised.
func sessionOf(observation *sessions.Observation, folder string) record.Session {
	lineage := observation.Lineage
	lineage.ParentRef = ""
	// A parent that was named by its file is now named by its identity.
	if parents := observation.Node.Parents; lineage.Relation != "" && lineage.Parent == "" && len(parents) > 0 {
		if parents[0].WasRead() {
			lineage.Parent = parents[0].Identity
		}
	}
	return record.Session{
		Identity:      observation.Identity,
		ProviderID:    observation.ProviderID,
		AgentID:       observation.AgentID,
		Born:          observation.Born,
		Cwd:           folder,
		ClientVersion: observation.ClientVersion,
		IsCopy:        observation.IsCopy,
		Auxiliary:     observation.Auxiliary,
		Lineage:       lineage,
	}
}
