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

// Projects returns the table of projects, sorted by key. It reads the ledger's Sessions, Dimensions,
// Intervals and Usage. Sessions are counted as the questions count them: a sub-agent counts as the
// session that it works for.
func (t *Timeline) Projects(l *ledger.Ledger) []ledger.Project {
	tallies := newTallies(l.Dimensions)
	tallies.addTimes(l)
	tallies.addSessions(l)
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
	if repository := t.repositories.of(tally.host, folder, &instant{time: tally.last}); repository != nil {
		use.Repository = repository.key
		use.Top = t.Spelling(repository.top)
		use.RootCommit = repository.rootCommit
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
	host        string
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
			project.folders[d.Folder] = &folderTally{project: project, host: d.Host}
		}
		t.byDimensions[no] = project.folders[d.Folder]
	}
	return t
}

// addTimes finds when each folder was first and last worked in.
func (t tallies) addTimes(l *ledger.Ledger) {
	extend := func(no ledger.DimensionsNo, first, last record.Time) {
		if folder := t.byDimensions[no]; folder != nil {
			folder.first = record.Earliest(folder.first, first)
			folder.last = max(folder.last, last)
		}
	}
	hasIntervals := make([]bool, len(l.Sessions))
	for i := range l.Intervals {
		interval := &l.Intervals[i]
		hasIntervals[interval.Session] = true
		if interval.IsActive(totals.DefaultIdle) {
			extend(interval.Dimensions, interval.Start, interval.Time)
		} else {
			extend(interval.Dimensions, interval.Time, interval.Time)
		}
	}
	for no := range l.Sessions {
		if session := &l.Sessions[no]; !hasIntervals[no] && session.Events > 0 {
			extend(session.Dimensions, session.Start, session.End)
		}
	}
}

func (t tallies) addSessions(l *ledger.Ledger) {
	previous := ledger.Attribution{Session: -1}
	for sign := range totals.SignsOfActivity(l, totals.Query{}) {
		isRepeat := sign.Session == previous.Session && sign.Dimensions == previous.Dimensions
		previous = sign
		folder := t.byDimensions[sign.Dimensions]
		if isRepeat || folder == nil {
			continue
		}
		session := &l.Sessions[sign.Session]
		folder.sessions.Add(session)
		folder.project.sessions.Add(session)
		folder.project.providers = sliceutil.InsertSorted(folder.project.providers, session.Provider)
	}
}
