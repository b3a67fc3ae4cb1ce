package candidates

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"astore/extract/record"
	"astore/transform/ledger"
)

// crowdedLedger has folders in one parent, of which every tenth is the one before it, renamed.
func crowdedLedger(folders int) *ledger.ProjectTables {
	const day = 24 * 3600 * 1000
	random, l, name := rand.New(rand.NewPCG(1, 2)), &ledger.ProjectTables{}, ""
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
		l.Projects = append(l.Projects, ledger.Project{
			Key: name, Kind: ledger.FolderProject, Folders: []string{name}, History: []ledger.FolderUse{{Folder: name, First: first, Last: first + day/2}},
		})
	}
	return l
}

func TestCandidatesAmongManyFolders(t *testing.T) {
	l := crowdedLedger(5000)
	if pairs := len(newMatcher(l).pairs()); pairs > 5000 {
		t.Errorf("%d pairs are compared", pairs)
	}
	if found := len(Find(l)); found != 500 {
		t.Errorf("%d candidates, want 500", found)
	}
}

func BenchmarkCandidates(b *testing.B) {
	for _, folders := range []int{5000, 50000} {
		b.Run(fmt.Sprint(folders), func(b *testing.B) {
			l := crowdedLedger(folders)
			for b.Loop() {
				Find(l)
			}
		})
	}
}

func FuzzFolderNames(f *testing.F) {
	f.Add("PaperCrane-v2", "old_paper-crane copy 2")
	f.Add("翻訳ツール", "\xff-")
	f.Add("weather-station-kit", "wsk")
	f.Fuzz(func(t *testing.T, a, b string) {
		one, other := parseFolderName(a), parseFolderName(b)
		forth, _ := one.similarity(other)
		if back, _ := other.similarity(one); forth != back {
			t.Errorf("similarity is %d one way and %d the other", forth, back)
		}
		one.spellings()
	})
}
