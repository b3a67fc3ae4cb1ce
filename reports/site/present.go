package site

import "astore/reports/digest"

// presentCards writes the cards on how things stand now. No period or filter applies to them, so the
// overview shows them only while it shows all work up to today.
func (s *site) presentCards(p *page) {
	p.add(`<template id="present">`)
	s.digestCard(p)
	s.limitsCard(p)
	p.add(`</template>`)
}

func (s *site) digestCard(p *page) {
	weekly := digest.Weekly(s.Inputs)
	if weekly.Total.Sessions == 0 {
		return
	}
	p.card("half", "The last seven days", "", func() {
		p.add(`<div class="digest">`)
		for _, sentence := range weekly.Table().Notes {
			p.add(`<p>{}</p>`, sentence)
		}
		p.add(`</div><p class="note links"><a href="index.html#period=7">Show these days</a>{}</p>`,
			when(s.InStore, `<a href="digest.html">Read the digest</a>`))
	})
}

// limitsCard has the open quota windows, and the running blocks of the clients that record none.
func (s *site) limitsCard(p *page) {
	var parts []part
	hasWindow := map[string]bool{}
	for _, window := range s.quotas.openWindows() {
		hasWindow[window.Provider] = true
		parts = append(parts, part{name: window.Name(), detail: s.describeWindow(window), percent: window.UsedPercent})
	}
	for _, block := range s.quotas.runningBlocks() {
		if hasWindow[block.Provider] {
			continue
		}
		name := block.Provider + ", this block"
		parts = append(parts, part{name: name, detail: s.describeBlock(block), value: block.CostCell().Text})
	}
	if len(parts) == 0 {
		return
	}
	p.card("half", "Limits", s.asOf(), func() {
		p.add(`<ul class="parts compact stacked">`)
		for _, one := range parts {
			one.href = "limits.html"
			p.part(one)
		}
		p.add(`</ul>`)
	})
}
