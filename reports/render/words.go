package render

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Unknown is shown for a value that the files do not record. Such a value is never shown as zero.
const Unknown = "unknown"

// Plural returns a count with its noun, such as "2 sessions".
func Plural[N Integer](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Sessions counts sessions, and names their sub-agents apart.
func Sessions[N Integer](sessions, subagents N) string {
	if subagents == 0 {
		return Plural(sessions, "session")
	}
	return Plural(sessions, "session") + " with " + Plural(subagents, "sub-agent")
}

// JoinWords joins the first few names as in a sentence, such as "a, b and c".
func JoinWords(names []string, conjunction string) string {
	const maxNames = 6
	if len(names) > maxNames {
		shown := names[:maxNames-1]
		names = slices.Concat(shown, []string{Count(len(names)-len(shown)) + " more"})
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

// Shorten cuts text to a number of characters, and marks the cut.
func Shorten(text string, maxRunes int) string {
	if len(text) <= maxRunes {
		return text
	}
	runes := []rune(text)
	if len(runes) <= maxRunes {
		return text
	}
	return string(runes[:maxRunes-1]) + "…"
}

// CountsByName returns counts as "a: 1, b: 2", sorted by name.
func CountsByName(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, name+": "+strconv.Itoa(counts[name]))
	}
	return strings.Join(parts, ", ")
}
