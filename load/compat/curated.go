package compat

import (
	"astore/extract/record"
)

func (l *layout) findIdentityIDs() map[string]string { return nil }
func (l *layout) sidecars() []record.Source {
	var sources []record.Source
	isListed := map[string]bool{}
	for _, m := range l.Ledger.Relocations {
		if !isListed[m.Path] {
			isListed[m.Path] = true
			sources = append(sources, record.Source{Provider: m.Provider, Kind: "relocation_manifest", URI: m.Path})
		}
	}
	return sources
}
func (l *layout) curatedLabels() []label                  { return nil }
func (l *layout) pathAliases() []alias                    { return nil }
func (l *layout) classifications() []classification       { return nil }
func (l *layout) evidence() []evidence                    { return ofCompacted(l, compactionEvidence) }
func (l *layout) backupObservations() []backupObservation { return nil }
func (l *layout) repositories() []repository              { return nil }
func (l *layout) artifacts() []artifact                   { return l.timeArtifacts() }
func (l *layout) manualExports() []artifact               { return nil }
func (l *layout) marks() []mark                           { return nil }
func (l *layout) preservedBranches() []mark               { return nil }
func (l *layout) workBursts() []artifact                  { return nil }
func (l *layout) threads() []thread                       { return nil }
func (l *layout) threadMembers() []threadMember           { return nil }
func (l *layout) threadEdges() []threadEdge               { return nil }
func (l *layout) resumeTargets() []resumeTarget           { return nil }
func (l *layout) repoIdentities() []repoIdentity          { return nil }
func (l *layout) repoObservations() []repoObservation     { return nil }
func (l *layout) repoEvents() []repoEvent                 { return nil }
