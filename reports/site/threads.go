package site

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// thread is a thread with what the project pages show of it.
type thread struct {
	*ledger.Thread
	title, provider string
	start, end      record.Time
	figures         answers.Figures
	// target is the session to resume, if there is one, and file its file.
	target *ledger.Session
	file   *ledger.Observation
}

// threadsByProject lists each thread under every project that one of its sessions is in, the latest first.
func (s *site) threadsByProject() map[string][]*thread {
	l := s.Ledger
	members := l.ThreadMembers()
	figures := s.figuresBy(totals.ByThread)
	files := make(map[record.Key]*ledger.Observation, len(l.Observations))
	for i := range l.Observations {
		files[l.Observations[i].Key] = &l.Observations[i]
	}
	byProject := map[string][]*thread{}
	for i := range l.Threads {
		stored := &l.Threads[i]
		t := &thread{Thread: stored, title: stored.Name, figures: figures[stored.ID]}
		for _, session := range members[t.ID] {
			t.add(session, files[session.Observation])
			listed := byProject[session.Project]
			if len(listed) == 0 || listed[len(listed)-1] != t {
				byProject[session.Project] = append(listed, t)
			}
		}
	}
	for _, listed := range byProject {
		slices.SortStableFunc(listed, func(a, b *thread) int { return cmp.Compare(b.end, a.end) })
	}
	return byProject
}

// add takes in a member. The first members give the thread its provider and title.
func (t *thread) add(session *ledger.Session, file *ledger.Observation) {
	t.start = record.Earliest(t.start, session.Start)
	t.end = max(t.end, session.End)
	t.provider = cmp.Or(t.provider, session.Provider)
	if !session.IsSubagent {
		t.title = cmp.Or(t.title, session.Title)
	}
	if session.ID == t.Recommended {
		t.target = session
		t.file = file
	}
}

// titleOf calls a thread that nobody named by when it began.
func (s *site) titleOf(t *thread) string {
	switch {
	case t.title != "":
		return label(t.title)
	case t.start == 0:
		return "Untitled"
	}
	return t.start.In(s.Zone).Format("Begun Mon 2 Jan, 15:04")
}

func (t *thread) status() markup {
	switch t.Status {
	case ledger.Deterministic:
		return badge("good", "ready")
	case ledger.BranchChoices:
		return badge("warn", render.Count(len(t.Active))+" branches")
	case ledger.RecoverableOnly:
		return badge("warn", "recoverable only")
	}
	return badge("", "no file left")
}

func (s *site) resumeCard(p *page, all []*thread) {
	const limit = 3
	resumable := slices.DeleteFunc(slices.Clone(all), func(t *thread) bool { return t.file == nil || len(t.Active) == 0 })
	p.card("half", "What to resume", "The latest threads; of several branches, the newest.", func() {
		if len(resumable) == 0 {
			p.empty("No thread has a live file left to resume.")
			return
		}
		p.add(`<ul class="items">`)
		for _, t := range firstN(resumable, limit) {
			details := t.target.Provider + " · last used " + s.date(cmp.Or(t.target.End, t.end))
			p.add(`<li>{}`, titled(format(`<b>{}</b>{}`, s.titleOf(t), t.status()), details))
			if !s.IsRedacted {
				p.resumeCommand(t)
			}
			p.add(`</li>`)
		}
		p.add(`</ul>`)
	})
}

func (p *page) resumeCommand(t *thread) {
	command := render.ResumeCommand(cmp.Or(t.file.Cwd, t.target.Folder), t.file.ResumeArgs)
	if command == "" {
		p.note("Its client has no command for that. The file is " + t.file.Path)
		return
	}
	p.command(command)
}

func (s *site) threadsCard(p *page, all []*thread) {
	const limit = 30
	columns := []render.Column[*thread]{
		markupColumn("Thread", func(t *thread) markup {
			name := format(`<a href="{}timeline-sessions.html#filter={}">{}</a>`, p.root, t.ID, s.titleOf(t))
			return titled(name, t.provider+" · "+s.dates(t.start, t.end))
		}),
		markupColumn("Status", func(t *thread) markup { return unbroken(t.status()) }).Droppable(onPhoneHidden),
		render.CountColumn("Sessions", "", func(t *thread) int { return t.figures.Sessions }).Droppable(onPhoneHidden),
	}
	columns = append(columns, amountColumns(func(t *thread) answers.Figures { return t.figures })...)
	subtitle := render.Plural(len(all), "thread") + ", the latest first. One that moved between projects is shown whole."
	p.card("", "Threads", subtitle, func() { writeRows(p, all, limit, columns...) })
}
