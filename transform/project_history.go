package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// folderTally is a FolderUse while it is being counted.
type folderTally struct {
	ledger.FolderUse
	project *ledger.Project
	host    string
	last    ledger.SessionNo
}

// addHistory says of each project when, where and by which clients it was worked on.
func (p *projectFinder) addHistory(l *ledger.Ledger) {
	byPlace, tallies := tallyFolders(l)
	type visit struct {
		project *ledger.Project
		tally   *folderTally
		session ledger.SessionNo
	}
	visited := make(map[visit]bool, 2*len(l.Sessions))
	isFirst := func(v visit) bool {
		before := len(visited)
		visited[v] = true
		return len(visited) > before
	}
	add := func(session ledger.SessionNo, place ledger.DimensionsNo, from, to record.Time) {
		tally := byPlace[place]
		if tally == nil {
			return
		}
		tally.First, tally.Last = record.Earliest(tally.First, from), max(tally.Last, to)
		if tally.last != session && isFirst(visit{tally: tally, session: session}) {
			tally.Sessions++
			if project := tally.project; isFirst(visit{project: project, session: session}) {
				count(project, l.Sessions[session].Provider)
			}
		}
		tally.last = session
	}
	hasIntervals := make([]bool, len(l.Sessions))
	for i := range l.Intervals {
		interval := &l.Intervals[i]
		from := interval.Start
		if interval.LongestGap > totals.DefaultIdle.Milliseconds() {
			from = interval.Time
		}
		hasIntervals[interval.Session] = true
		add(interval.Session, interval.Dimensions, from, interval.Time)
	}
	for no := range l.Sessions {
		if session := &l.Sessions[no]; !hasIntervals[no] && session.Events > 0 {
			add(ledger.SessionNo(no), session.Dimensions, session.Start, session.End)
		}
	}
	p.fileTallies(tallies)
}

// tallyFolders makes one tally for each folder of each project. A place in no project has none.
func tallyFolders(l *ledger.Ledger) (byPlace, tallies []*folderTally) {
	projects, known := l.ProjectsByKey(), map[[2]string]*folderTally{}
	byPlace = make([]*folderTally, len(l.Dimensions))
	for no, place := range l.Dimensions {
		key := [2]string{place.Project, place.Folder}
		if known[key] == nil && projects[place.Project] != nil {
			known[key] = &folderTally{FolderUse: ledger.FolderUse{Folder: place.Folder}, project: projects[place.Project], host: place.Host, last: -1}
			tallies = append(tallies, known[key])
		}
		byPlace[no] = known[key]
	}
	return byPlace, tallies
}

func count(p *ledger.Project, provider string) {
	p.Sessions++
	if at, isListed := slices.BinarySearch(p.Providers, provider); !isListed {
		p.Providers = slices.Insert(p.Providers, at, provider)
	}
}

func (p *projectFinder) fileTallies(tallies []*folderTally) {
	slices.SortFunc(tallies, func(a, b *folderTally) int {
		return cmp.Or(sliceutil.CompareBool(a.First == 0, b.First == 0), cmp.Compare(a.First, b.First), cmp.Compare(a.Folder, b.Folder))
	})
	for _, tally := range tallies {
		valid := ledger.Always
		if repository := p.repositories.at(tally.host, tally.Folder, tally.Last, &valid); repository != nil {
			tally.Repository, tally.Top, tally.RootCommit = repository.key, p.folders.spelling(repository.top), repository.rootCommit
		}
		tally.project.History = append(tally.project.History, tally.FolderUse)
	}
}
