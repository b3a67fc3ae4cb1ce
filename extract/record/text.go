package record

import (
	"strings"
	"unicode/utf8"
)

// Limits on kept strings, in bytes. They bound what a damaged field can bring into the store.
const (
	MaxName = 256
	MaxPath = 4096
)

// Clean makes a kept string safe to store: valid UTF-8, without NUL, and at most limit bytes long.
func Clean(text string, limit int) string {
	if len(text) > limit {
		end := limit
		for end > 0 && !utf8.RuneStart(text[end]) {
			end--
		}
		text = strings.Clone(text[:end])
	}
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// FileRef is the last folder and the name of a path, which is how files that name each other are
// matched: it holds when a home is copied, mounted elsewhere or written on another system.
func FileRef(path string) string {
	path = strings.ReplaceAll(path, `\`, "/")
	path = strings.TrimSuffix(strings.TrimSuffix(path, ".zst"), ".gz")
	name := strings.LastIndexByte(path, '/')
	if name < 0 {
		return path
	}
	return path[strings.LastIndexByte(path[:name], '/')+1:]
}
