package site

import (
	"net/url"
	"slices"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/quota"
	"astore/reports/render"
)

// recentBlockDays is how far back the page lists blocks. Finding them takes a pass over single responses.
const recentBlockDays = 7

// quotas are the answers of `limits` and `blocks` at the time of writing.
type quotas struct {
	limits *quota.Limits
	blocks *quota.Blocks
}

func newQuotas(in *output.Inputs) quotas {
	now := record.TimeOf(in.Now)
	recent := in.Query()
	recent.Since = record.TimeOf(in.Now.AddDate(0, 0, -recentBlockDays))
	return quotas{limits: quota.NewLimits(in.Ledger, in.Query(), now), blocks: quota.NewBlocks(in.Ledger, recent, now, false)}
}

func (q quotas) isEmpty() bool {
	return len(q.limits.Limits)+len(q.limits.Lockouts)+len(q.blocks.Blocks) == 0
}

func (q quotas) openWindows() []quota.Window {
	return slices.DeleteFunc(slices.Clone(q.limits.Limits), func(w quota.Window) bool { return w.Expired })
}

func (q quotas) runningBlocks() []quota.Block {
	return slices.DeleteFunc(slices.Clone(q.blocks.Blocks), func(b quota.Block) bool { return !b.Active })
}

func (s *site) asOf() string { return "As of " + s.minute(record.TimeOf(s.Now)) + "." }

func (s *site) minute(at record.Time) string { return at.In(s.Zone).Format("Mon 2 Jan, 15:04") }

func (s *site) limitsPage() encode.Content {
	p := s.newPage("Limits", "Limits")
	p.heading("Limits", escape("How full each quota is, and what filled it. "+s.asOf()))
	if s.quotas.isEmpty() {
		p.empty("No quota reading or limit hit is recorded, and no response of the last " + render.Plural(recentBlockDays, "day") + ".")
		return s.finish(p)
	}
	p.add(`<div class="cards">`)
	for _, window := range s.quotas.openWindows() {
		s.windowCard(p, window)
	}
	for _, block := range s.quotas.runningBlocks() {
		s.blockCard(p, block)
	}
	table := s.quotas.limits.Table()
	p.card("", "Quota readings", "The newest of each quota.", func() { p.table(table) })
	s.lockoutsCard(p, table.More[len(table.More)-1])
	s.blocksCard(p)
	p.add(`</div>`)
	return s.finish(p)
}

func (s *site) describeWindow(window quota.Window) string {
	if window.ResetsAt == 0 {
		return "Its reset is unknown"
	}
	return "Resets " + s.minute(window.ResetsAt) + " · pace: " + window.PaceWords()
}

func (s *site) windowCard(p *page, window quota.Window) {
	p.card("half", window.Name(), s.describeWindow(window), func() {
		p.add(`<dl class="facts"><div><dt>Used</dt><dd class="value">{}</dd></div></dl>`, render.Percent(window.UsedPercent))
		p.add(`<ul class="parts compact">`)
		for _, project := range window.Projects {
			p.part(part{name: project.Name, href: projectAddress(project.Key), percent: project.UsedPercent})
		}
		for _, rest := range []part{
			{name: "Elsewhere", percent: window.ElsewherePercent},
			{name: "Before the first reading", percent: window.BeforeReadingsPercent},
		} {
			if rest.percent > 0 {
				p.part(rest)
			}
		}
		p.add(`</ul>`)
	})
}

func (s *site) describeBlock(block quota.Block) string {
	until := "Until "
	if block.Estimated {
		until = "Until about "
	}
	text := until + block.End.In(s.Zone).Format("15:04")
	if block.ProjectedCost != nil {
		text += " · heading for " + render.Dollars(*block.ProjectedCost)
	}
	return text
}

func (s *site) blockCard(p *page, block quota.Block) {
	p.card("half", block.Provider+", the running block", s.describeBlock(block), func() {
		p.add(`<dl class="facts"><div><dt>So far</dt><dd class="value">{}</dd></div></dl>`, block.CostCell().Text)
		p.add(`<ul class="parts compact">`)
		for _, project := range block.Projects {
			p.part(part{name: project.Name, href: projectAddress(project.Key), value: project.CostCell().Text, percent: project.Percent})
		}
		p.add(`</ul>`)
	})
}

// lockoutsCard takes the prompt's table, which has a row for each lockout.
func (s *site) lockoutsCard(p *page, table render.Table) {
	if table.IsEmpty() {
		return
	}
	for i, lockout := range s.quotas.limits.Lockouts {
		s.linkToDay(&table.Rows[i].Cells[0], lockout.Provider, lockout.Start)
	}
	slices.Reverse(table.Rows)
	p.card("", "Limit hits", table.Title+".", func() { p.table(table) })
}

func (s *site) blocksCard(p *page) {
	table := s.quotas.blocks.Table()
	if table.IsEmpty() {
		return
	}
	for i, block := range s.quotas.blocks.Blocks {
		s.linkToDay(&table.Rows[i].Cells[0], block.Provider, block.FirstResponse)
	}
	slices.Reverse(table.Rows)
	subtitle := "Those of the last " + render.Plural(recentBlockDays, "day") + ". For any other time, ask astore blocks."
	p.card("", "Five-hour blocks", subtitle, func() { p.table(table) })
}

// linkToDay makes a cell lead to a client's work on the day of a time.
func (s *site) linkToDay(cell *render.Cell, provider string, at record.Time) {
	day := at.In(s.Zone).Format(time.DateOnly)
	address := url.Values{"from": {day}, "to": {day}, "provider": {provider}}
	cell.HTML = unbroken(format(`<a href="index.html#{}">{}</a>`, address.Encode(), cell.Text))
}

func projectAddress(key encode.Nullable) string {
	return "index.html#" + url.Values{"period": {"7"}, "project": {render.TerminalText(string(key))}}.Encode()
}
