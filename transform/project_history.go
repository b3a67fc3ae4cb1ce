package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
)

// folderTally is a FolderUse while it is being counted.
type folderTally struct {
	FolderUse
	project *Project
	host    string
	last    SessionNo
}

// addHistory says of each project when, where and by which clients it was worked on.
func (p *projects) addHistory(ledger *Ledger) {
	byPlace, tallies := tallyFolders(ledger)
	type visit struct {
		project *Project
		tally   *folderTally
		session SessionNo
	}
	visited := make(map[visit]bool, 2*len(ledger.Sessions))
	isFirst := func(v visit) bool {
		before := len(visited)
		visited[v] = true
		return len(visited) > before
	}
	add := func(session SessionNo, place DimensionsNo, from, to record.Time) {
		tally := byPlace[place]
		if tally == nil {
			return
		}
		tally.First, tally.Last = record.Earliest(tally.First, from), max(tally.Last, to)
		if tally.last != session && isFirst(visit{tally: tally, session: session}) {
			tally.Sessions++
			if project := tally.project; isFirst(visit{project: project, session: session}) {
				project.count(ledger.Sessions[session].Provider)
			}
		}
		tally.last = session
	}
	hasIntervals := make([]bool, len(ledger.Sessions))
	for i := range ledger.Intervals {
		interval := &ledger.Intervals[i]
		from := interval.Start
		if interval.LongestGap > DefaultIdle.Milliseconds() {
			from = interval.Time
		}
		hasIntervals[interval.Session] = true
		add(interval.Session, interval.Dimensions, from, interval.Time)
	}
	for no := range ledger.Sessions {
		if session := &ledger.Sessions[no]; !hasIntervals[no] && session.Events > 0 {
			add(SessionNo(no), session.Dimensions, session.Start, session.End)
		}
	}
	p.fileTallies(tallies)
}

// tallyFolders makes one tally for each folder of each project. A place in no project has none.
func tallyFolders(ledger *Ledger) (byPlace, tallies []*folderTally) {
	projects, known := ledger.ProjectsByKey(), map[[2]string]*folderTally{}
	byPlace = make([]*folderTally, len(ledger.Dimensions))
	for no, place := range ledger.Dimensions {
		key := [2]string{place.Project, place.Folder}
		if known[key] == nil && projects[place.Project] != nil {
			known[key] = &folderTally{FolderUse: FolderUse{Folder: place.Folder}, project: projects[place.Project], host: place.Host, last: -1}
			tallies = append(tallies, known[key])
		}
		byPlace[no] = known[key]
	}
	return byPlace, tallies
}

func (p *Project) count(provider string) {
	p.Sessions++
	if at, isListed := slices.BinarySearch(p.Providers, provider); !isListed {
		p.Providers = slices.Insert(p.Providers, at, provider)
	}
}

func (p *projects) fileTallies(tallies []*folderTally) {
	slices.SortFunc(tallies, func(a, b *folderTally) int {
		return cmp.Or(compareBool(a.First == 0, b.First == 0), cmp.Compare(a.First, b.First), cmp.Compare(a.Folder, b.Folder))
	})
	for _, tally := range tallies {
		valid := always
		if repository := p.repositories.at(tally.host, tally.Folder, tally.Last, &valid); repository != nil {
			tally.Repository, tally.Top, tally.RootCommit = repository.key, p.folders.spelling(repository.top), repository.rootCommit
		}
		tally.project.History = append(tally.project.History, tally.FolderUse)
	}
}
