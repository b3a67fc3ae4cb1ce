package lookup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"astore/reports/render"
)

const maxSuggestions = 3

// Near gives the few names that are most like a mistaken one, nearest first.
func Near(wrong string, names []string) []string {
	wrong = strings.ToLower(wrong)
	// Two edits are one pair of swapped letters.
	limit := max(min(2, len(wrong)/2), len(wrong)/3)
	distances := map[string]int{}
	var near []string
	for _, name := range names {
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(wrong, lower)
		if len(wrong) > 1 && strings.Contains(lower, wrong) {
			distance = min(distance, 1)
		}
		if _, seen := distances[name]; !seen && distance <= limit {
			distances[name], near = distance, append(near, name)
		}
	}
	slices.SortFunc(near, func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	return near[:min(len(near), maxSuggestions)]
}

// DidYouMean is the end of a message about a mistaken name: a question, or else the advice.
func DidYouMean(wrong string, names []string, advice string) string {
	if near := Near(wrong, names); len(near) > 0 {
		return "did you mean " + render.Listed(near, "or") + "?"
	}
	return advice
}
