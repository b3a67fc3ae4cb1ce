package site

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// thread is a thread with what the project pages show of it.
type thread struct {
	*ledger.Thread
	title, provider string
	start, end      record.Time
	time            totals.TimeSum
	usage           totals.UsageSum
	// target is the session to resume, if there is one, and file its file.
	target *ledger.Session
	file   *ledger.Observation
}

// threadsByProject lists each thread under every project that one of its sessions is in, the latest first.
func (s *site) threadsByProject() map[string][]*thread {
	query, members := s.Query(totals.ByThread), s.Ledger.ThreadMembers()
	times, usage := timesByKey(totals.Time(s.Ledger, query)), map[string]totals.UsageSum{}
	for _, sum := range totals.Usage(s.Ledger, query).Groups {
		usage[sum.Key[0]] = sum
	}
	files := make(map[record.Key]*ledger.Observation, len(s.Ledger.Observations))
	for i := range s.Ledger.Observations {
		files[s.Ledger.Observations[i].Key] = &s.Ledger.Observations[i]
	}
	byProject := map[string][]*thread{}
	for i := range s.Ledger.Threads {
		t := &thread{Thread: &s.Ledger.Threads[i]}
		t.time, t.usage = times[t.ID], usage[t.ID]
		for _, session := range members[t.ID] {
			t.start, t.end = record.Earliest(t.start, session.Start), max(t.end, session.End)
			if t.provider = cmp.Or(t.provider, session.Provider); !session.IsSubagent {
				t.title = cmp.Or(t.title, session.Title)
			}
			if session.ID == t.Recommended {
				t.target, t.file = session, files[session.Observation]
			}
			if listed := byProject[session.Project]; len(listed) == 0 || listed[len(listed)-1] != t {
				byProject[session.Project] = append(listed, t)
			}
		}
		t.title = cmp.Or(t.Name, t.title)
	}
	for _, threads := range byProject {
		slices.SortStableFunc(threads, func(a, b *thread) int { return cmp.Compare(b.end, a.end) })
	}
	return byProject
}

// titleOf calls a thread that nobody named by when it began.
func (s *site) titleOf(t *thread) string {
	if t.title != "" || t.start == 0 {
		return cmp.Or(label(t.title), "Untitled")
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

func (s *site) resumeCard(p *page, threads []*thread) {
	const most = 3
	threads = slices.DeleteFunc(slices.Clone(threads), func(t *thread) bool { return t.file == nil || len(t.Active) == 0 })
	p.card("half", "What to resume", "The latest threads; of several branches, the newest.", func() {
		if len(threads) == 0 {
			p.empty("No thread has a live file left to resume.")
			return
		}
		p.add(`<ul class="items">`)
		for _, t := range threads[:min(len(threads), most)] {
			p.add(`<li>{}`, titled(format(`<b>{}</b>{}`, s.titleOf(t), t.status()), t.target.Provider+" · last used "+s.date(cmp.Or(t.target.End, t.end))))
			if !s.IsRedacted {
				p.resume(t)
			}
			p.add(`</li>`)
		}
		p.add(`</ul>`)
	})
}

func (p *page) resume(t *thread) {
	if line := render.ResumeCommand(cmp.Or(t.file.Cwd, t.target.Folder), t.file.ResumeArgs); line != "" {
		p.command(line)
	} else {
		p.note("Its client has no command for that. The file is " + t.file.Path)
	}
}

func (s *site) threadsCard(p *page, threads []*thread) {
	const most = 30
	columns := []column{{"Thread", text}, {"Status", "nowrap optional"}, {"Sessions", optionalNumber}, {"Active", number}, {"Cost", number}, {"Tokens", optionalNumber}}
	p.card("", "Threads", render.Plural(len(threads), "thread")+", the latest first. One that moved between projects is shown whole.", func() {
		p.table(columns, len(threads), most, func(i int) []markup {
			t := threads[i]
			name := format(`<a href="{}timeline-sessions.html#filter={}">{}</a>`, p.root, t.ID, s.titleOf(t))
			return []markup{titled(name, t.provider+" · "+s.dates(t.start, t.end)), t.status(), escape(render.Count(t.Members)), activeOf(t.time), costOf(t.usage), tokensOf(t.usage)}
		})
	})
}
