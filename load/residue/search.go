package residue

import (
	"bytes"
	"os"
)

// nameSearch looks for many names at once, by their last bytes.
type nameSearch map[[shortestName]byte][][]byte

// shortestName leaves out the names that would be found by chance.
const shortestName = 8

func newNameSearch(names []string) nameSearch {
	search := nameSearch{}
	for _, name := range names {
		if text := []byte(name); len(text) >= shortestName {
			// Paths share their start and their suffix, but seldom what lies before that.
			text = bytes.TrimSuffix(text, []byte(".jsonl"))
			if len(text) >= shortestName {
				end := [shortestName]byte(text[len(text)-shortestName:])
				search[end] = append(search[end], text)
			}
		}
	}
	return search
}

func (n nameSearch) isIn(path string) bool {
	if len(n) == 0 {
		return false
	}
	data, _ := os.ReadFile(path)
	for end := shortestName; end <= len(data); end++ {
		for _, name := range n[[shortestName]byte(data[end-shortestName:end])] {
			if bytes.HasSuffix(data[:end], name) {
				return true
			}
		}
	}
	return false
}
