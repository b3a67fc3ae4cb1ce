package transform

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"astore/extract/record"
)

// crowdedLedger has folders in one parent, of which every tenth is the one before it, renamed.
func crowdedLedger(folders int) *Ledger {
	const day = 24 * 3600 * 1000
	random, ledger, name := rand.New(rand.NewPCG(1, 2)), &Ledger{}, ""
	word := func() string {
		letters := make([]byte, 6)
		for i := range letters {
			letters[i] = byte('a' + random.IntN(26))
		}
		return string(letters)
	}
	for i := range folders {
		if name += "-v2"; i%10 != 9 {
			name = fmt.Sprintf("/home/demo/git/%s-%s-%s", []string{"acme", "pi", "my"}[i%3], word(), word())
		}
		first := record.Time(1e12 + int64(i)*day)
		ledger.Projects = append(ledger.Projects, Project{
			Key: name, Kind: FolderProject, Folders: []string{name}, History: []FolderUse{{Folder: name, First: first, Last: first + day/2}},
		})
	}
	return ledger
}

func TestCandidatesAmongManyFolders(t *testing.T) {
	ledger := crowdedLedger(5000)
	if pairs := len(newMatcher(ledger).pairs()); pairs > 5000 {
		t.Errorf("%d pairs are compared", pairs)
	}
	if found := len(FindCandidates(ledger)); found != 500 {
		t.Errorf("%d candidates, want 500", found)
	}
}

func BenchmarkCandidates(b *testing.B) {
	for _, folders := range []int{5000, 50000} {
		b.Run(fmt.Sprint(folders), func(b *testing.B) {
			ledger := crowdedLedger(folders)
			for b.Loop() {
				FindCandidates(ledger)
			}
		})
	}
}

func TestAllSpellingsOfARemoteAreOneRepository(t *testing.T) {
	for want, remotes := range map[string][]string{
		"github:acme/shop": {
			"git@github.com:Acme/Shop.git", "https://www.github.com/acme/shop/", "ssh://git@ssh.github.com:443/acme/shop.git", "git@github.com-work:acme/shop",
		},
		"git:git.example.com/team/shop": {"git@Git.Example.com:team/shop.git", "ssh://git.example.com:2222/team/shop", "https://git.example.com/team/shop.git/"},
		"path:/srv/shop":                {"/srv/shop.git", "file:///srv/shop/.git"},
	} {
		for _, remote := range remotes {
			if key, name := RepositoryName(remote, "/w/x"); key != want || name != "shop" {
				t.Errorf("%s is %s, %s", remote, key, name)
			}
		}
	}
}

func FuzzFolderNames(f *testing.F) {
	f.Add("PaperCrane-v2", "old_paper-crane copy 2")
	f.Add("翻訳ツール", "\xff-")
	f.Add("weather-station-kit", "wsk")
	f.Fuzz(func(t *testing.T, a, b string) {
		one, other := parseFolderName(a), parseFolderName(b)
		forth, _ := one.likeness(other)
		if back, _ := other.likeness(one); forth != back {
			t.Errorf("likeness is %d one way and %d the other", forth, back)
		}
		one.spellings()
	})
}
