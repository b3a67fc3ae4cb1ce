package dataset

import (
	"cmp"

	"astore/transform/ledger"
)

// Sessions has a row for each session, at its SessionNo.
type Sessions struct {
	ID []string `json:"id"`
	// ClientID is the id that its client gave it.
	ClientID []string `json:"clientId"`
	Title    []string `json:"title"`
	// Top is the session that a sub-agent works for, and any other session itself.
	Top        []ledger.SessionNo `json:"top"`
	IsSubagent []int32            `json:"isSubagent"`
	// Place is where it began.
	Place   []int32  `json:"place"`
	Start   []Millis `json:"start"`
	End     []Millis `json:"end"`
	Prompts []int32  `json:"prompts"`
	// IsGone means that no file holds it any more, and IsBranch that its thread can go on in it.
	IsGone   []int32 `json:"isGone"`
	IsBranch []int32 `json:"isBranch"`
}

func (b *builder) addSessions() {
	numbers := b.sessionNumbers()
	threadNames := map[string]string{}
	isBranch := map[string]bool{}
	for i := range b.in.Ledger.Threads {
		thread := &b.in.Ledger.Threads[i]
		for _, id := range thread.Active {
			isBranch[id] = true
		}
		if thread.Name != "" {
			threadNames[thread.ID] = thread.Name
		}
	}
	s := &b.Sessions
	for no := range b.catalog.Sessions {
		session := &b.catalog.Sessions[no]
		top, hasTop := numbers[session.Top]
		if !hasTop {
			top = ledger.SessionNo(no)
		}
		title := session.Title
		if !session.IsSubagent {
			title = cmp.Or(title, threadNames[session.Thread])
		}
		s.ID = append(s.ID, session.ID)
		s.ClientID = append(s.ClientID, Label(session.ProviderSessionID))
		s.Title = append(s.Title, Label(title))
		s.Top = append(s.Top, top)
		s.IsSubagent = append(s.IsSubagent, bit(session.IsSubagent))
		s.Place = append(s.Place, b.places[session.Dimensions])
		s.Start = append(s.Start, Millis(session.Start))
		s.End = append(s.End, Millis(session.End))
		s.Prompts = append(s.Prompts, session.Prompts)
		s.IsGone = append(s.IsGone, bit(!session.Present))
		s.IsBranch = append(s.IsBranch, bit(isBranch[session.ID]))
	}
}

func (b *builder) sessionNumbers() map[string]ledger.SessionNo {
	numbers := make(map[string]ledger.SessionNo, len(b.catalog.Sessions))
	for no := range b.catalog.Sessions {
		numbers[b.catalog.Sessions[no].ID] = ledger.SessionNo(no)
	}
	return numbers
}
