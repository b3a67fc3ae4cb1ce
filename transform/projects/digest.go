package projects

import (
	"astore/extract/record"
	"astore/transform/ledger"
)

// Digest returns a hash of all that the timeline says of a folder as it was written: its spelling, and
// its project at every time.
func (t *Timeline) Digest(host, cwd string) record.Key {
	folder := t.Spelling(cwd)
	digest := record.NewKey(folder)
	previous := ""
	for time := ledger.Always.From; time != ledger.Always.To; {
		project, valid := t.ProjectAt(host, folder, time)
		if project != previous {
			digest = digest.WithInt(int64(time)).WithString(project)
		}
		previous = project
		time = valid.To
	}
	return digest
}
