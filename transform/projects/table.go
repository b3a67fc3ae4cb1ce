package projects

import (
	"cmp"
	"maps"
	"slices"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Projects returns the table of projects, sorted by key. Sessions are counted as the questions count
// them: a sub-agent counts as the session that it works for.
func (t *Timeline) Projects(memo *ledger.Memo) []ledger.Project {
	tallies := newTallies(memo.Dimensions)
	tallies.addVisits(memo)
	list := make([]ledger.Project, 0, len(tallies.byProject))
	for _, key := range slices.Sorted(maps.Keys(tallies.byProject)) {
		list = append(list, t.projectRow(key, tallies.byProject[key]))
	}
	return list
}

func (t *Timeline) projectRow(key string, tally *projectTally) ledger.Project {
	project, isDescribed := t.described[key]
	if !isDescribed {
		project = ledger.Project{Name: folderpath.Base(key), Kind: ledger.FolderProject}
	}
	if identity := t.identities.ByName(key); identity != nil {
		project.IdentityID = identity.ID
		project.Name = cmp.Or(identity.DisplayName, project.Name)
	}
	project.Key = key
	project.Sessions = int32(tally.sessions.Sessions())
	project.Providers = tally.providers
	project.Folders = slices.Sorted(maps.Keys(tally.folders))
	for folder, used := range tally.folders {
		project.History = append(project.History, t.folderUse(folder, used))
	}
	slices.SortFunc(project.History, func(a, b ledger.FolderUse) int {
		return cmp.Or(
			sliceutil.FalseFirst(a.First == 0, b.First == 0),
			cmp.Compare(a.First, b.First),
			cmp.Compare(a.Folder, b.Folder),
		)
	})
	return project
}

func (t *Timeline) folderUse(folder string, tally *folderTally) ledger.FolderUse {
	use := ledger.FolderUse{Folder: folder, First: tally.first, Last: tally.last, Sessions: int32(tally.sessions.Sessions())}
	for _, host := range tally.hosts {
		if repository := t.repositories.of(host, folder, &instant{time: tally.last}); repository != nil {
			use.Repository = repository.key
			use.Top = t.Spelling(repository.top)
			use.RootCommit = repository.rootCommit
			break
		}
	}
	return use
}

// tallies count the use of each folder of each project.
type tallies struct {
	byProject map[string]*projectTally
	// byDimensions is indexed by DimensionsNo. It has nil for work in no project.
	byDimensions []*folderTally
}

type projectTally struct {
	folders   map[string]*folderTally
	sessions  totals.SessionCounter
	providers []string
}

type folderTally struct {
	project     *projectTally
	hosts       []string
	first, last record.Time
	sessions    totals.SessionCounter
}

func newTallies(dimensions []ledger.Dimensions) tallies {
	t := tallies{byProject: map[string]*projectTally{}, byDimensions: make([]*folderTally, len(dimensions))}
	for no, d := range dimensions {
		if d.Project == "" {
			continue
		}
		project := t.byProject[d.Project]
		if project == nil {
			project = &projectTally{folders: map[string]*folderTally{}}
			t.byProject[d.Project] = project
		}
		if project.folders[d.Folder] == nil {
			project.folders[d.Folder] = &folderTally{project: project}
		}
		folder := project.folders[d.Folder]
		folder.hosts = sliceutil.InsertSorted(folder.hosts, d.Host)
		t.byDimensions[no] = folder
	}
	return t
}

// addVisits finds when each folder was worked in, and by whom. A session whose intervals or responses
// do not tell counts where it began.
func (t tallies) addVisits(memo *ledger.Memo) {
	hasIntervals := make([]bool, len(memo.Sessions))
	wasActive := make([]bool, len(memo.Sessions))
	for _, visit := range memo.Visits {
		folder := t.byDimensions[visit.Dimensions]
		if visit.Last != 0 {
			hasIntervals[visit.Session] = true
			folder.extend(visit.First, visit.Last)
		}
		if visit.IsActive {
			wasActive[visit.Session] = true
			folder.addSession(&memo.Sessions[visit.Session])
		}
	}
	for no := range memo.Sessions {
		session := &memo.Sessions[no]
		folder := t.byDimensions[session.Dimensions]
		if !hasIntervals[no] && session.Events > 0 {
			folder.extend(session.Start, session.End)
		}
		if session.Events+session.InheritedEvents > 0 && (!wasActive[no] || !session.HasUsage) {
			folder.addSession(session)
		}
	}
}

// extend, like addSession, does nothing to a nil tally.
func (f *folderTally) extend(first, last record.Time) {
	if f != nil {
		f.first = record.Earliest(f.first, first)
		f.last = max(f.last, last)
	}
}

func (f *folderTally) addSession(session *ledger.Session) {
	if f != nil {
		f.sessions.Add(session)
		f.project.sessions.Add(session)
		f.project.providers = sliceutil.InsertSorted(f.project.providers, session.Provider)
	}
}
