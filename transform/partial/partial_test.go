package partial_test

import (
	"fmt"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/partial"
	"astore/transform/totals"
)

const shop = "github:acme/shop"

func choose(b *factstest.Builder, selection partial.Selection) (*partial.Result, *ledger.Ledger) {
	source := partial.Source{Facts: b.Facts(), LocalName: factstest.Host}
	for _, header := range source.Facts.Events {
		source.Events = append(source.Events, record.Event{EventHeader: header})
	}
	result := partial.Select(source, selection)
	return result, factstest.Derive(result.Facts)
}

func withShop() *factstest.Builder {
	b := factstest.New()
	const folder = "/home/demo/hideaway/shop"
	b.Checkouts = []record.Checkout{{Folder: folder, Top: folder, Root: folder, Remote: "git@github.com:acme/shop.git"}}
	return b
}

func expectNoTrace(t *testing.T, result *partial.Result, words ...string) {
	t.Helper()
	text := fmt.Sprintf("%+v", result.Facts)
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("the export has %q", word)
		}
	}
}

func TestOnlyTheRowsOfChosenProjectsLeave(t *testing.T) {
	b := withShop()
	wandering := b.Session("wandering", "/home/demo/moonlight").Respond(0, 1)
	wandering.Observation.Title = "Quit my job"
	wandering.Context.Branch = "grumble"
	wandering.In("/home/demo/hideaway/shop").Say(1).Respond(2, 10).In("/home/demo/moonlight").Say(3)
	wandering.In("/home/demo/hideaway/shop").Say(4, 5)
	private := b.Session("private", "/home/demo/moonlight").Respond(10, 100)
	private.Fork("fork").In("/home/demo/hideaway/shop").Respond(20, 1000)
	private.Move("moved", "/home/demo/hideaway/shop", 15)
	b.Session("colleague", "/home/demo/hideaway/shop").Respond(30, 10000).File.Host = "desktop"

	result, l := choose(b, partial.Selection{Projects: []string{"github:acme/*", "typo"}, NoPaths: true})
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.ByProject), map[string]int64{shop: 1010})
	factstest.Expect(t, "minutes", factstest.Minutes(l, totals.ByProject), map[string]int{shop: 2})
	factstest.Expect(t, "unmatched", result.Unmatched, []string{"typo"})
	expectNoTrace(t, result, "demo", "hideaway", "moonlight", "grumble", "Quit", "colleague")

	result, l = choose(b, partial.Selection{Projects: []string{shop}})
	factstest.Expect(t, "with paths", factstest.Tokens(l, totals.ByFolder), map[string]int64{"/home/demo/hideaway/shop": 1010})
	factstest.Expect(t, "their project", factstest.Tokens(l, totals.ByProject), map[string]int64{shop: 1010})
	expectNoTrace(t, result, "moonlight", "Quit")
}

func TestProjectsKeepTheirNamesButNotTheirPaths(t *testing.T) {
	b := factstest.New()
	b.Session("curated", "/home/demo/clients/a").Respond(0, 1)
	b.Curate(factstest.Claim("acme", "/home/demo/clients/a"))
	b.Session("plain", "/home/demo/clients/notes").Respond(1, 10)
	b.Session("local", "/home/demo/clients/tool/src").Respond(2, 100)
	const tool = "/home/demo/clients/tool"
	b.Checkouts = []record.Checkout{{Folder: tool + "/src", Top: tool, Root: tool}}
	atHome := b.Session("at-home", "/home/demo")
	atHome.Context.Model = "/home/demo/models/small.gguf"
	atHome.Respond(3, 1000)

	result, l := choose(b, partial.Selection{NoPaths: true})
	factstest.Expect(t, "without paths", factstest.Tokens(l, totals.ByProject),
		map[string]int64{"acme": 1, "notes": 10, "tool": 100, "home": 1000})
	expectNoTrace(t, result, "demo", "clients")

	_, l = choose(b, partial.Selection{Projects: []string{"/home/demo"}})
	factstest.Expect(t, "with paths", factstest.Tokens(l, totals.ByProject), factstest.Tokens(b.Ledger(), totals.ByProject))
}

func TestNoSumAboutOtherWorkLeaves(t *testing.T) {
	b := factstest.New()
	parent := b.Session("parent", "/w/a/app").Bill(0, record.UsageAmounts{Tokens: record.Tokens{Input: 10}, WholeSession: true})
	parent.Usage[0].Key = record.StandInKey(parent.Subagent("child").Respond(1, 10).File.Path)
	parent.Note(2, record.DetailValues{Type: record.QuotaReading, UsedPercent: 80})
	parent.Note(3, record.DetailValues{Type: record.CommitMade, Name: "abc1234"})
	result, l := choose(b, partial.Selection{NoPaths: true})
	factstest.Expect(t, "tokens", factstest.Tokens(l, totals.ByProject), map[string]int64{"app": 10})
	factstest.Expect(t, "details", len(result.Rows.Details), 1)
}
