package partial

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/ledger"
	"astore/transform/ownership"
	"astore/transform/repoidentity"
	"astore/transform/totals"
)

// places decides which work is chosen, and what its folder is called in the export.
type places struct {
	selection  Selection
	attributor *ownership.Attributor
	// list is indexed by DimensionsNo, and grows with the attributor's.
	list    []place
	matched map[string]bool
	// projects has the project of each exported folder, as the export calls both.
	projects map[string]string
}

// place is one combination of dimensions.
type place struct {
	isChosen        bool
	folder, project string
}

func newPlaces(selection Selection, attributor *ownership.Attributor) *places {
	return &places{selection: selection, attributor: attributor, matched: map[string]bool{}, projects: map[string]string{}}
}

func (p *places) hasMatched(pattern string) bool { return p.matched[pattern] }

func (p *places) at(no ledger.DimensionsNo) place {
	for _, d := range p.attributor.Dimensions()[len(p.list):] {
		p.list = append(p.list, p.judge(&d))
	}
	return p.list[no]
}

func (p *places) judge(d *ledger.Dimensions) place {
	isChosen := len(p.selection.Projects) == 0
	for _, pattern := range p.selection.Projects {
		if totals.FitsProject(pattern, d) {
			isChosen = true
			p.matched[pattern] = true
		}
	}
	if !p.selection.NoPaths {
		return place{isChosen: isChosen, folder: d.Folder, project: d.Project}
	}
	// The project stands in for the folder. A reader that knows nothing of a folder takes it as a project.
	project := withoutPath(d.Project)
	return place{isChosen: isChosen, folder: project, project: project}
}

// withoutPath reduces a name that is a path to its last part. That of a home would be the user's name.
func withoutPath(name string) string {
	path := name
	if repoidentity.IsPathName(name) {
		_, path, _ = strings.Cut(name, ":")
	}
	if !record.IsAbsolute(path) && !strings.HasPrefix(path, "~") {
		return name
	}
	if folderpath.IsHome(folderpath.Key(path)) {
		return "home"
	}
	return folderpath.Base(path)
}

// addProjects adds what leads a reader from each exported folder to its project: a checkout if the
// project is a remote, and else a line as a person would curate it.
func (p *places) addProjects(inv *ledger.Inventory, salt record.Key) {
	notes := newFile(salt.WithString("projects"))
	for _, folder := range slices.Sorted(maps.Keys(p.projects)) {
		project := p.projects[folder]
		if remote := repoidentity.RemoteOf(project); remote != "" {
			inv.Checkouts = append(inv.Checkouts, record.Checkout{Folder: folder, Top: folder, Root: folder, Remote: remote})
		} else if project != folder {
			inv.RepoRecords = append(inv.RepoRecords, record.RepoRecord{
				SourceLine: record.SourceLine{
					File: notes.Key,
					Path: notes.Path,
					Line: int32(len(inv.RepoRecords) + 1),
					Key:  notes.Key.WithString(folder),
				},
				Content: record.RepoLine{Kind: record.RepoObservationLine, StableName: project, Path: folder},
			})
		}
	}
	if len(inv.RepoRecords) > 0 {
		inv.Files = append(inv.Files, notes)
	}
}

// newFile returns a file whose path is made from a hash. A transcript's real path names the folder that
// its session began in, which may not be a chosen one.
func newFile(hash record.Key) record.File {
	path := fmt.Sprintf("%s/%016x", Root, uint64(hash))
	return record.File{Key: record.FileKey("", path), Path: path, Root: Root, RootKind: record.Archive}
}
