package ownership_test

import (
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// ownTokens returns the tokens of each session that has any, by its name.
func ownTokens(l *ledger.Ledger) map[string]int64 {
	names := factstest.Names(l)
	tokens := map[string]int64{}
	for _, usage := range l.Usage {
		tokens[names[l.Sessions[usage.Session].ID]] += usage.Sum()
	}
	return tokens
}

func TestSiblingsWithEqualTurnsBothCount(t *testing.T) {
	b := factstest.New()
	respond := func(s *factstest.Session, minute int, tokens int64) *factstest.Session {
		usage := &s.Respond(minute, tokens).Usage[len(s.Usage)-1]
		usage.Key = record.Key(tokens)
		usage.FamilyKey = true
		return s
	}
	parent := respond(b.Session("parent", "/w"), 0, 100)
	respond(parent.Fork("first"), 1, 7)
	second := respond(parent.Fork("second"), 2, 7)
	second.BackUp("/backups")
	second.Fork("grandchild")
	// This child repeats its parent's response in a row with a new key.
	respond(parent.Subagent("repeater"), 3, 100)

	l := b.Ledger()
	factstest.Expect(t, "tokens", ownTokens(l), map[string]int64{"parent": 100, "first": 7, "second": 7})
	factstest.Expect(t, "the siblings' keys differ", l.Usage[1].Key != l.Usage[2].Key, true)
}

func TestAStandInYieldsToTheSubagentsOwnUsage(t *testing.T) {
	b := factstest.New()
	parent := b.Session("parent", "/w").Respond(0, 1).Respond(5, 30)
	child := parent.Subagent("child").Say(1)
	parent.Usage[1].Key = record.StandInKey(child.File.Path)
	parent.Usage[1].WholeSession = true
	parent.Fork("fork")
	factstest.Expect(t, "while the child has no usage", ownTokens(b.Ledger()), map[string]int64{"parent": 31})

	child.Respond(2, 10).Respond(3, 20).Delete()
	l := b.Ledger()
	factstest.Expect(t, "once it has", ownTokens(l), map[string]int64{"parent": 1, "child": 30})
	factstest.Expect(t, "what the fork inherits", l.SessionsByID()[sessions.ID(factstest.Provider, "fork")].InheritedTokens, 1)
}

func TestOfEqualRecordsTheOneThatKnowsMoreWins(t *testing.T) {
	for _, newerOwns := range []bool{false, true} {
		b := factstest.New()
		older := b.Session("s", "/w").Respond(0, 5)
		newer := older.BackUp("/backups")
		newer.Context.Attributes = record.Attributes{Tier: "fast", Entry: "cli"}
		newer.Usage[0].Context = newer.Say(0).LastEvent().Context
		newer.Usage[0].Partial = true
		// Of a session's files, the one that ends first owns their shared rows.
		if newerOwns {
			older.Say(1)
		} else {
			newer.Say(1)
		}
		l := b.Ledger()
		factstest.Expect(t, "attributes", l.Dimensions[l.Usage[0].Dimensions].Attributes, newer.Context.Attributes)
		factstest.Expect(t, "partial", []bool{l.Usage[0].Partial, l.Sessions[0].HasPartialUsage}, []bool{true, true})
	}
}

func TestASubagentsCopyDoesNotLendItsType(t *testing.T) {
	b := factstest.New()
	parent := b.Session("parent", "/w").Respond(0, 5)
	child := parent.Fork("child")
	child.Observation.Relation = record.Subagent
	child.Context.Attributes = record.Attributes{AgentType: "explorer", Entry: "cli"}
	child.Usage[0].Context = child.Bill(1, cached(300, 20)).Bill(2, cached(100, 0)).LastEvent().Context
	l := b.Ledger()
	factstest.Expect(t, "the parent's response", l.Dimensions[l.Usage[0].Dimensions].Attributes, record.Attributes{Entry: "cli"})
	got := l.Sessions[1]
	factstest.Expect(t, "the child", []string{got.ParentID, got.AgentType, got.Entry}, []string{parent.ID(), "explorer", "cli"})
	factstest.Expect(t, "its largest context", got.LargestContext, 320)
}
