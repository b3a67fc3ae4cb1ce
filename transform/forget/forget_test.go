package forget_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/forget"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// apply returns the facts and the ledger that are left, and keeps the tombstones as the sidecar would.
func apply(b *factstest.Builder, rules forget.Rules) (*ledger.Facts, *ledger.Ledger) {
	rules.Host = factstest.Host
	facts := b.Facts()
	for _, t := range forget.Apply(facts, rules).Tombstones {
		t.Key = t.Identity()
		b.Tombstones = append(b.Tombstones, t)
	}
	return facts, factstest.Derive(facts)
}

func session(s *factstest.Session) forget.Rules {
	return forget.Rules{Tombstones: forget.SessionTombstones(s.ID())}
}

func project(b *factstest.Builder, key string, minute int) forget.Rules {
	return forget.Rules{Tombstones: forget.ProjectTombstones(b.Facts(), factstest.Host, factstest.At(minute), key)}
}

// exclude excludes a folder, while all files but some can be read again.
func exclude(folder string, outOfReach ...*factstest.Session) forget.Rules {
	return forget.Rules{Exclude: []string{folder}, CanReadAgain: func(file *record.File) bool {
		return !slices.ContainsFunc(outOfReach, func(s *factstest.Session) bool { return s.File.Key == file.Key })
	}}
}

func expectNoTrace(t *testing.T, facts *ledger.Facts, words ...string) {
	t.Helper()
	text := fmt.Sprintf("%+v", facts.Inventory)
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("the facts still have %q", word)
		}
	}
}

func TestAForkLosesWhatItInheritedFromAForgottenSession(t *testing.T) {
	b := factstest.New()
	source := b.Session("secret-session", "/w").Respond(0, 100).Call(1, "read")
	source.Observation.Title = "Merger plan"
	source.Subagent("helper").Respond(2, 1000)
	source.Fork("fork").Respond(5, 10).Observation.Title = "Merger plan"
	facts, l := apply(b, session(source))
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession), map[string]int64{"fork": 10})
	factstest.Expect(t, "tool calls", len(l.ToolCalls), 0)
	expectNoTrace(t, facts, "secret-session", "helper", "Merger plan")
	factstest.Expect(t, "a second run changes nothing", forget.Apply(facts, session(source)).IsEmpty, true)

	// Only the tombstones can now tell that the fork's first rows are copies.
	source.Events = nil
	source.Usage = nil
	source.Tools = nil
	_, l = apply(b, forget.Rules{})
	factstest.Expect(t, "tokens without the source", factstest.Tokens(l, totals.BySession), map[string]int64{"fork": 10})
}

func TestForgettingAForkLeavesItsSourceAlone(t *testing.T) {
	b := factstest.New()
	fork := b.Session("source", "/w").Respond(0, 100).Fork("fork").Respond(5, 10)
	_, l := apply(b, session(fork))
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession), map[string]int64{"source": 100})
	factstest.Expect(t, "sessions", len(l.Sessions), 1)
}

func TestForgettingUsesTheFamiliesOfTheLedger(t *testing.T) {
	b := factstest.New()
	source := b.Session("source", "/w").Say(0).Respond(1, 100)
	source.Usage[0].FamilyKey = true
	// Only its first row shows that this is a relative: it has the response in a row with a new key.
	copied := source.Copy("copy")
	copied.LastEvent().Key++
	copied.Say(5)
	factstest.Expect(t, "tokens before", factstest.Tokens(b.Ledger(), totals.BySession), map[string]int64{"source": 100})
	_, l := apply(b, session(source))
	factstest.Expect(t, "tokens after", factstest.Tokens(l, totals.BySession), map[string]int64{})
}

func TestForgettingBeforeATimeCutsSessions(t *testing.T) {
	b := factstest.New()
	b.Session("old-session", "/w/ancient").Respond(0, 1)
	long := b.Session("long", "/w/app").Respond(0, 10).Say(100).Respond(101, 100)
	// Some clients stamp a fork's copies with the time of the fork.
	fork := long.Fork("fork")
	fork.Events[0].Time = factstest.At(200)
	fork.Usage[0].Time = factstest.At(200)
	facts, l := apply(b, forget.Rules{Tombstones: forget.TimeTombstones(factstest.At(50))})
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession), map[string]int64{"long": 100})
	factstest.Expect(t, "minutes", factstest.Minutes(l, totals.BySession), map[string]int{"long": 1})
	expectNoTrace(t, facts, "old-session", "ancient")
}

func TestForgottenTimeDoesNotFallToTheNextRow(t *testing.T) {
	b := factstest.New()
	s := b.Session("a", "/app").Say(0, 1).In("/secret").Say(2, 3).In("/app").Say(4, 5).In("/secret").Say(6)
	_, l := apply(b, project(b, "/secret", 6))
	factstest.Expect(t, "minutes", factstest.Minutes(l, totals.ByFolder), map[string]int{"/app": 2})
	s.In("/app").Say(7, 8)
	_, l = apply(b, forget.Rules{})
	factstest.Expect(t, "after the file grew", factstest.Minutes(l, totals.ByFolder), map[string]int{"/app": 3})
}

func TestAForgottenProjectLeavesNoMentionButMayBeWorkedOnAgain(t *testing.T) {
	b := factstest.New()
	b.Session("first", "/w/hushhush").Respond(0, 1).Move("moved", "/w/app", 1).Respond(2, 10)
	b.Session("wandering", "/w/hushhush").Respond(3, 100).In("/w/app").Respond(4, 1000)
	b.Curate(factstest.Claim("codename", "/w/hushhush"), factstest.Claim("app", "/w/app"))
	b.Overlay(record.Overlay{Kind: record.AliasOverlay, Subject: "/w/other", Notes: []string{"was (/w/hushhush/docs)."}})
	b.Checkouts = []record.Checkout{{Folder: "/w/hushhush", Top: "/w/hushhush", Root: "/w/hushhush"}}
	facts, l := apply(b, project(b, "codename", 10))
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.ByProject), map[string]int64{"app": 1010})
	expectNoTrace(t, facts, "hushhush", "codename")

	b.Session("later", "/w/hushhush").Respond(20, 5)
	_, l = apply(b, forget.Rules{})
	factstest.Expect(t, "later work", factstest.Tokens(l, totals.ByFolder)["/w/hushhush"], 5)
}

func TestAnExclusionSparesWhatCouldNotBeReadAgain(t *testing.T) {
	b := factstest.New()
	b.Session("present", "/w/private/a").Respond(0, 1)
	b.Session("deleted", "/w/private/b").Respond(1, 10).Delete()
	b.Session("neighbour", "/w/private-not").Respond(2, 100)
	_, l := apply(b, exclude("/w/private/"))
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession), map[string]int64{"deleted": 10, "neighbour": 100})
	factstest.Expect(t, "tombstones for the sidecar", len(b.Tombstones), 0)
}

func TestDetailsGoWithTheirRowsAndAttributesStay(t *testing.T) {
	b := factstest.New()
	s := b.Session("s", "/open").In("/secret").Note(0, record.DetailValues{Type: record.CommitMade, Name: "aaa"})
	s.In("/open").Context.Tier = "fast"
	s.Note(1, record.DetailValues{Type: record.CommitMade, Name: "bbb"})
	facts, l := apply(b, project(b, "/secret", 9))
	expectNoTrace(t, facts, "secret")
	factstest.Expect(t, "a removed detail is in no file", strings.Contains(fmt.Sprint(facts.Details), "aaa"), false)
	factstest.Expect(t, "details", len(l.Details), 1)
	factstest.Expect(t, "tier", l.Dimensions[l.Details[0].Dimensions].Tier, "fast")
}

func TestAnExclusionSparesFilesThatAreOutOfReach(t *testing.T) {
	b := factstest.New()
	// No run has marked these as gone, since their whole folder is.
	unseen := b.Session("unseen", "/w/private").Respond(0, 1)
	renamed := b.Session("in-the-renamed-home", "/w/private").Respond(1, 10)
	renamed.BackUp("/home/renamed")
	shared := b.Session("also-on-desktop", "/w/private").Respond(2, 100)
	shared.OnHost("desktop")
	b.Session("exported", "/w/private").Respond(3, 1000).File.Host = "desktop"
	unplugged := b.Session("export-is-gone", "/w/private").Respond(4, 10000)
	unplugged.File.Host = "desktop"

	rules := exclude("/w/private", unseen, renamed, shared, unplugged)
	rules.ImportedHosts = []string{"desktop"}
	_, l := apply(b, rules)
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession),
		map[string]int64{"unseen": 1, "also-on-desktop": 100, "export-is-gone": 10000})
}

func TestARowFromTheFutureGoesButLaterWorkStays(t *testing.T) {
	b := factstest.New()
	b.Session("past", "/w/shop").Respond(0, 1)
	b.Session("wrong-clock", "/w/shop").Respond(200*factstest.Day, 10)
	b.Session("only-wrong-clock", "/w/hushhush").Respond(200*factstest.Day, 100)
	b.Overlay(record.Overlay{Kind: record.AliasOverlay, Subject: "/w/hushhush"})
	apply(b, project(b, "/w/shop", 5))
	facts, l := apply(b, project(b, "/w/hushhush", 5))
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession), map[string]int64{})
	expectNoTrace(t, facts, "shop", "hushhush")

	b.Session("later", "/w/shop").Respond(6, 1000)
	_, l = apply(b, forget.Rules{})
	factstest.Expect(t, "later work", factstest.Tokens(l, totals.BySession), map[string]int64{"later": 1000})
}

func TestALargerRecordOfAnEarlierPassGoesWithItsRow(t *testing.T) {
	b := factstest.New()
	s := b.Session("cut", "/w").Respond(0, 1).Respond(100, 10)
	larger := s.Usage[0]
	larger.Pass--
	larger.Input = 1000
	s.Usage = append(s.Usage, larger)
	_, l := apply(b, forget.Rules{Tombstones: forget.TimeTombstones(factstest.At(50))})
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession), map[string]int64{"cut": 10})
}

func TestForgettingASiblingLeavesTheOthersEqualTurn(t *testing.T) {
	b := factstest.New()
	respond := func(s *factstest.Session, minute int, tokens int64) *factstest.Session {
		usage := &s.Respond(minute, tokens).Usage[len(s.Usage)-1]
		usage.Key = record.Key(tokens)
		usage.FamilyKey = true
		return s
	}
	parent := respond(b.Session("parent", "/w"), 0, 100)
	first := respond(parent.Fork("first"), 1, 7)
	respond(parent.Fork("second"), 2, 7)
	want := map[string]int64{"parent": 100, "second": 7}

	facts, l := apply(b, session(first))
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.BySession), want)
	facts.Tombstones = b.Tombstones
	forget.Apply(facts, forget.Rules{Host: factstest.Host})
	factstest.Expect(t, "tokens after the next run", factstest.Tokens(factstest.Derive(facts), totals.BySession), want)
	_, l = apply(b, forget.Rules{})
	factstest.Expect(t, "tokens once the file is read again", factstest.Tokens(l, totals.BySession), want)
}
