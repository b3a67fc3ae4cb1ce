package redundancy_test

import (
	"strings"
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/redundancy"
)

const backupRoot = "/backups/may"

func TestVerdictsOnABackedUpFile(t *testing.T) {
	type history struct {
		*factstest.Builder
		live, backup *factstest.Session
		// changed is the path of a file that is no longer as it was read.
		changed string
	}
	for name, test := range map[string]struct {
		change func(*history)
		want   redundancy.Verdict
	}{
		"the live file has it all":      {func(h *history) { h.live.Say(5) }, redundancy.Redundant},
		"it has a row of its own":       {func(h *history) { h.backup.Say(5) }, redundancy.OnlyCopy},
		"the live file is gone":         {func(h *history) { h.live.Delete() }, redundancy.OnlyCopy},
		"its rows left the live file":   {func(h *history) { h.live.File.Pass++ }, redundancy.OnlyCopy},
		"the live file is a link":       {func(h *history) { h.live.File.Stamp = h.backup.File.Stamp }, redundancy.OnlyCopy},
		"the live file has changed":     {func(h *history) { h.changed = h.live.File.Path }, redundancy.OnlyCopy},
		"the live file is in the trash": {func(h *history) { h.live.File.Path = "/home/demo/.Trash/a.jsonl" }, redundancy.OnlyCopy},
		"the live file is to be deleted": {func(h *history) {
			h.Mark(record.MarkRecord{Type: ledger.DeletionCandidate, Target: h.live.File.Path})
		}, redundancy.OnlyCopy},
		"the other copies are in the backup and on another machine": {func(h *history) {
			h.live.BackUp(backupRoot + "/again")
			h.live.OnHost("desktop")
			h.live.Delete()
		}, redundancy.OnlyCopy},
		"it has changed":   {func(h *history) { h.changed = h.backup.File.Path }, redundancy.NotUnderstood},
		"it has a bad row": {func(h *history) { h.Problems = []record.Problem{{File: h.backup.File.Key}} }, redundancy.NotUnderstood},
		"its end is torn":  {func(h *history) { h.backup.File.HasUnreadTail = true }, redundancy.NotUnderstood},
		"it has no format": {func(h *history) { h.backup.File.Format = "" }, redundancy.NotUnderstood},
		"it has no rows":   {func(h *history) { h.backup.Events = nil }, redundancy.NotUnderstood},
		"it has no rows, but the same bytes as a file that stays": {func(h *history) {
			h.backup.Events = nil
			h.backup.File.SHA256 = "same"
			h.live.File.SHA256 = "same"
		}, redundancy.Redundant},
	} {
		h := &history{Builder: factstest.New()}
		h.live = h.Session("a", "/w").Say(0, 1)
		h.backup = h.live.BackUp(backupRoot)
		test.change(h)
		verdicts := redundancy.CheckBackup(h.Facts(), h.Ledger(), redundancy.Backup{
			Entries:  []record.Entry{{Path: h.backup.File.Path, Size: 1}},
			Holds:    func(path string) bool { return strings.HasPrefix(path, backupRoot) },
			IsAsRead: func(file *record.File) bool { return file.Path != h.changed },
		})
		factstest.Expect(t, name, verdicts[0].Verdict, test.want)
	}
}

func TestAFileThatWasNotReadIsRedundantOnlyIfItIsEmpty(t *testing.T) {
	b := factstest.New()
	var got []redundancy.Verdict
	entries := []record.Entry{{Path: "/1/empty"}, {Path: "/2/notes", Size: 9}, {Path: "/3/locked", Fault: "no permission"}}
	for _, verdict := range redundancy.CheckBackup(b.Facts(), b.Ledger(), redundancy.Backup{Entries: entries}) {
		got = append(got, verdict.Verdict)
	}
	factstest.Expect(t, "verdicts", got, []redundancy.Verdict{redundancy.Redundant, redundancy.NotUnderstood, redundancy.NotUnderstood})
}
