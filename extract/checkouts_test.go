package extract

import (
	"testing"

	"astore/extract/record"
)

func TestOnlyAnotherRepositoryReplacesOne(t *testing.T) {
	const lastSeen, earlier, later = record.Time(2000), record.Time(1000), record.Time(3000)
	shop := record.Checkout{Root: "/src/site", Remote: "https://example.org/shop", RootCommit: "aaa"}
	cases := []struct {
		name          string
		remote, first string
		created, want record.Time
	}{
		{"cloned again", shop.Remote, "aaa", later, 0},
		{"its remote was renamed", "https://example.org/store", "aaa", earlier, 0},
		{"its remote was renamed, and git is missing", "https://example.org/store", record.UnknownCommit, earlier, 0},
		{"another was cloned there", "https://example.org/blog", "bbb", later, later},
		{"another was begun there", "", "", later, later},
		{"an older one was moved there", "https://example.org/blog", "bbb", earlier, lastSeen},
	}
	for _, c := range cases {
		now := record.Checkout{Root: shop.Root, Remote: c.remote, RootCommit: c.first}
		if got := replacedAt(shop, now, c.created, lastSeen); got != c.want {
			t.Errorf("%s: replaced at %d, want %d", c.name, got, c.want)
		}
	}
}
