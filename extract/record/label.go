package record

import (
	"strings"
	"unicode"
)

// MaxLabel is the length, in bytes, of the longest label.
const MaxLabel = 128

// UnknownLabel takes the place of text that is no label.
const UnknownLabel = "unknown"

// Label returns a row type, role or tool name if it is one word of ASCII letters, digits and
// "_-.:/$", and no URL. A model can write any text there, such as a call's arguments.
func Label(text string) string {
	return admit(text, func(r rune) bool {
		return r <= unicode.MaxASCII && isWordCharacter(r, "_-.:/$")
	})
}

// ShortName is Label for a name that a person may have chosen, such as a skill's. It can have
// letters of any script, and up to four words.
func ShortName(text string) string {
	const maxWords = 4
	if strings.Count(text, " ") >= maxWords {
		return UnknownLabel
	}
	return admit(text, func(r rune) bool {
		return unicode.IsMark(r) || isWordCharacter(r, "_-.:/@+ ")
	})
}

func isWordCharacter(r rune, punctuation string) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(punctuation, r)
}

func admit(text string, isAllowed func(rune) bool) string {
	hasOtherCharacter := strings.ContainsFunc(text, func(r rune) bool { return !isAllowed(r) })
	isAddress := strings.Contains(text, "//") || strings.Contains(text, ":/") || strings.HasPrefix(text, "/")
	if len(text) > MaxLabel || hasOtherCharacter || isAddress {
		return UnknownLabel
	}
	return text
}
