package lookup

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"astore/reports/render"
)

const maxSuggestions = 3

// DidYouMean returns the end of a message about a mistaken name: a question that offers the nearest
// names, or the advice if none is near.
func DidYouMean(wrong string, names []string, advice string) string {
	near := nearest(wrong, names)
	if len(near) == 0 {
		return advice
	}
	return "did you mean " + render.JoinWords(near, "or") + "?"
}

// nearest returns the few names that are most like a mistaken one, nearest first.
func nearest(wrong string, names []string) []string {
	wrong = strings.ToLower(wrong)
	// Two edits allow for one pair of swapped letters. A long name may have more, a short one fewer.
	maxDistance := max(min(2, len(wrong)/2), len(wrong)/3)
	distances := map[string]int{}
	for _, name := range names {
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(wrong, lower)
		if len(wrong) > 1 && strings.Contains(lower, wrong) {
			distance = min(distance, 1)
		}
		if distance <= maxDistance {
			distances[name] = distance
		}
	}
	near := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	return near[:min(len(near), maxSuggestions)]
}
