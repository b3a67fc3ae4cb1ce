package candidates

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"astore/transform/folderpath"
	"astore/transform/internal/sliceutil"
)

// genericWords name a kind of folder or a part of a project, and no project.
var genericWords = wordSet(`
	admin android api app application apps assets backend bin build cli client code common config core data default
	demo deploy desktop dev dist doc docs documents dotfiles downloads draft drafts example examples experiment
	experiments frontend git github home infra internal ios lib libs main misc mobile my notes package packages pkg
	playground project projects public repo repos sandbox scratch script scripts sdk server service services shared
	source src temp test tests tmp tools ui untitled util utils web website work worker workspace www
`)

// decorations mark a copy or a generation of what the other words name.
var decorations = wordSet(`
	archive archived backup bak clone copy final legacy main master new next old orig original rewrite tmp wip
`)

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// folderName is a name, taken apart for comparing.
type folderName struct {
	text string
	// words are without decorations, and stem is those words joined.
	words []string
	stem  string
	// serial is a bare number at its end: lab-2 and lab-3 are two of a series, not one renamed.
	serial                 string
	isGeneric, isDecorated bool
}

func parseFolderName(text string) folderName {
	name := folderName{text: text, words: wordsOf(text)}
	name.trimDecorations()
	name.trimAttachedNumber()
	name.stem = strings.Join(name.words, "")
	name.isGeneric = len(name.stem) < 2 || genericWords[name.stem] || areGeneric(name.words)
	return name
}

func isGenericFolder(path string) bool { return parseFolderName(folderpath.Base(path)).isGeneric }

// trimDecorations drops decorations from both ends and versions from the last, but keeps one word.
func (n *folderName) trimDecorations() {
	for len(n.words) > 1 {
		last := n.words[len(n.words)-1]
		if !decorations[last] && !isVersion(last) {
			break
		}
		n.words = n.words[:len(n.words)-1]
		n.isDecorated = true
		if unicode.IsDigit(rune(last[0])) {
			n.serial = last + n.serial
		}
	}
	for len(n.words) > 1 && decorations[n.words[0]] {
		n.words = n.words[1:]
		n.isDecorated = true
	}
}

// trimAttachedNumber takes the 2 off harbor2, but leaves a short name such as s3 alone.
func (n *folderName) trimAttachedNumber() {
	const minLetters = 3
	last := sliceutil.Last(n.words)
	if last == nil {
		return
	}
	bare := strings.TrimRight(*last, "0123456789")
	if len(bare) >= minLetters && bare != *last {
		n.serial = strings.TrimPrefix(*last, bare) + n.serial
		n.isDecorated = true
		*last = bare
	}
}

// isVersion reports whether a word is a number, with or without a v before it.
func isVersion(word string) bool {
	return word != "v" && strings.TrimLeft(strings.TrimPrefix(word, "v"), "0123456789") == ""
}

func areGeneric(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool {
		return !genericWords[word] && !decorations[word] && !isVersion(word)
	})
}

// wordsOf splits a name at punctuation and camel case, in lower case.
func wordsOf(text string) []string {
	var spaced strings.Builder
	var before rune
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(before) {
			spaced.WriteByte(' ')
		}
		before = r
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

// Below these lengths, acronyms and near spellings happen by chance.
const (
	minAcronymWords = 3
	minNearLetters  = 7
)

func (n folderName) acronym() string {
	if len(n.words) < minAcronymWords {
		return ""
	}
	var initials []rune
	for _, word := range n.words {
		initial, _ := utf8.DecodeRuneInString(word)
		initials = append(initials, initial)
	}
	return string(initials)
}

func (n folderName) sortedWords() string {
	return strings.Join(slices.Sorted(slices.Values(n.words)), "")
}

// parts returns the stems that it extends. What only adds generic words, as shop-api does to shop, is
// a companion and not a new name.
func (n folderName) parts() (stems []string) {
	for cut := 1; cut < len(n.words); cut++ {
		head := n.words[:cut]
		tail := n.words[cut:]
		if !areGeneric(head) && !areGeneric(tail) {
			stems = append(stems, strings.Join(head, ""), strings.Join(tail, ""))
		}
	}
	return stems
}

// spellings returns its stem with each letter left out. Names one typo apart share one of these, or
// one has the other's stem among them.
func (n folderName) spellings() (stems []string) {
	if utf8.RuneCountInString(n.stem) >= minNearLetters {
		for at, letter := range n.stem {
			stems = append(stems, n.stem[:at]+n.stem[at+utf8.RuneLen(letter):])
		}
	}
	return stems
}

// similarity scores two names, and says how they are alike.
func (n folderName) similarity(other folderName) (score int, how string) {
	switch {
	case n.isGeneric || other.isGeneric || n.serial != "" && other.serial != "" && n.serial != other.serial:
		return 0, ""
	case n.stem == other.stem && !n.isDecorated && !other.isDecorated:
		return 45, "same name"
	case n.stem == other.stem:
		return 40, "same name but for a version or a mark of a copy"
	case n.sortedWords() == other.sortedWords():
		return 35, "same words in the name"
	case n.acronym() == other.stem || other.acronym() == n.stem:
		return 30, "acronym"
	case n.isTypoOf(other):
		return 30, "nearly the same spelling"
	case slices.Contains(n.parts(), other.stem) || slices.Contains(other.parts(), n.stem):
		return 25, "one name extends the other"
	}
	return 0, ""
}

// isTypoOf allows one letter more, less or changed, or two that changed places. A difference in a word
// of one or two letters, as in plan-a and plan-b, is no typo.
func (n folderName) isTypoOf(other folderName) bool {
	if min(utf8.RuneCountInString(n.stem), utf8.RuneCountInString(other.stem)) < minNearLetters {
		return false
	}
	for i := range min(len(n.words), len(other.words)) {
		if n.words[i] != other.words[i] && min(len(n.words[i]), len(other.words[i])) <= 2 {
			return false
		}
	}
	letters := func(stem string) string { return string(slices.Sorted(slices.Values([]rune(stem)))) }
	distance := levenshtein.ComputeDistance(n.stem, other.stem)
	return distance == 1 || distance == 2 && letters(n.stem) == letters(other.stem)
}
