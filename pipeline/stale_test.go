package pipeline

import (
	"errors"
	"testing"

	"astore/extract/record"
	"astore/load/store"
)

func TestFindStaleness(t *testing.T) {
	differs := func() (bool, error) { return true, nil }
	same := func() (bool, error) { return false, nil }
	unasked := func() (bool, error) { return false, errors.New("it was read without need") }
	newer := func(record.Time) bool { return true }
	for name, c := range map[string]struct {
		change func(*comparison)
		want   staleness
	}{
		"nothing":          {change: func(c *comparison) { c.machineDiffers = same }, want: upToDate},
		"a migration":      {change: func(c *comparison) { c.isMigrated = true }, want: staleSchema},
		"--full":           {change: func(c *comparison) { c.isFull = true }, want: staleRequested},
		"another build":    {change: func(c *comparison) { c.wanted.DerivedBy = "other" }, want: staleProgram},
		"another host":     {change: func(c *comparison) { c.wanted.Host = "other" }, want: staleSettings},
		"titles":           {change: func(c *comparison) { c.wanted.Titles = true }, want: staleSettings},
		"other prices":     {change: func(c *comparison) { c.wanted.Prices = 1 }, want: staleSettings},
		"an exclusion":     {change: func(c *comparison) { c.wantedExclusions = 1 }, want: staleSettings},
		"a tombstone":      {change: func(c *comparison) { c.hasTombstones = true }, want: staleTombstones},
		"an export":        {change: func(c *comparison) { c.importsDiffer = true }, want: staleImports},
		"a scan's problem": {change: func(c *comparison) { c.problemsDiffer = true }, want: staleFiles},
		"a repository":     {change: func(c *comparison) { c.machineDiffers = differs }, want: staleMachine},
		"a newer file": {want: staleFiles, change: func(c *comparison) {
			c.scanDigest++
			c.hasFileNewerThan = newer
		}},
		"a deleted file": {want: staleFiles, change: func(c *comparison) {
			c.scanDigest++
			c.filesDiffer = differs
		}},
		"other roots with the same files": {want: upToDate, change: func(c *comparison) {
			c.scanDigest++
			c.filesDiffer = same
			c.machineDiffers = same
		}},
		"a file dated in the future": {want: upToDate, change: func(c *comparison) {
			c.hasFileNewerThan = newer
			c.machineDiffers = same
		}},
		"such a file beside one that stays unreadable": {want: upToDate, change: func(c *comparison) {
			c.stored.Scanned = 0
			c.wanted.Scanned = 0
			c.hasFileNewerThan = newer
			c.filesDiffer = same
			c.machineDiffers = same
		}},
	} {
		info := store.Info{Host: "laptop", DerivedBy: "build", Scanned: 7}
		compared := comparison{
			stored:           info,
			wanted:           info,
			scanDigest:       info.Scanned,
			hasFileNewerThan: func(record.Time) bool { return false },
			filesDiffer:      unasked,
			machineDiffers:   unasked,
		}
		c.change(&compared)
		if got, err := findStaleness(compared); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}
