// Package exports finds the ids of sessions in the Markdown and HTML that people exported by hand.
package exports

import (
	"bytes"
	"encoding/base64"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// maxIDs bounds what one export can bring into the store.
const maxIDs = 10_000

var exportPath = regexp.MustCompile(`/(manual-markdown-exports|html-session-exports)/(.*/)?[^/.][^/]*\.(?i:md|html)$`)

// Manual is an export in an archive. It is no session, since it repeats one.
var Manual = &source.Format{
	Name: "exports/manual", Provider: "manual-curation", Version: 1, IsSidecar: true,
	Roots: func(source.Home) []string { return nil },
	Matches: func(path string) bool {
		return strings.Contains(path, "-exports") && exportPath.MatchString(filepath.ToSlash(path))
	},
	Recognises: func(string, []byte) bool { return true },
	Read:       read,
}

func read(sink *source.Sink) error {
	text, err := sink.ReadWhole(sink.Path)
	if err != nil {
		return err
	}
	found := map[record.Key]bool{}
	for _, part := range [][]byte{[]byte(filepath.Base(sink.Path)), embeddedHeader(text), text} {
		findIDs(part, func(id []byte) {
			if len(found) < maxIDs {
				found[record.MentionKey(string(id))] = true
			}
		})
	}
	export := record.Export{SourceLine: sink.Origin(record.NewKey("manual export"))}
	for key := range found {
		export.Mentions = append(export.Mentions, key)
	}
	slices.Sort(export.Mentions)
	sink.Records.Exports = append(sink.Records.Exports, export)
	return nil
}

// embeddedHeader returns the start of the session that an HTML export of Pi or oh-my-pi has in Base64.
func embeddedHeader(html []byte) []byte {
	const headerSize = 256
	_, rest, _ := bytes.Cut(html, []byte(`id="session-data"`))
	_, rest, _ = bytes.Cut(rest, []byte(">"))
	rest = bytes.TrimSpace(rest)
	// Decoding stops at the end of the element, and what came before is all that is wanted.
	header, _ := base64.StdEncoding.AppendDecode(nil, rest[:min(len(rest), headerSize)])
	return header
}

// idShapes are the forms of session id: a UUID, or Rovo Dev's like of one; 16 hex digits; and OpenCode's.
var idShapes = regexp.MustCompile(`[0-9a-fw][0-9a-f]{7}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|ses_[0-9A-Za-z]{26}|(?:^|[-_])[0-9a-f]{16}(?:$|[-_])`)

// findIDs tries the pattern only on words that could hold an id, since it is slow.
func findIDs(text []byte, found func(id []byte)) {
	const shortest, longest = 16, 200
	isGap := func(c rune) bool {
		return c != '-' && c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
	}
	for word := range bytes.FieldsFuncSeq(text, isGap) {
		if len(word) >= shortest && len(word) <= longest && bytes.ContainsAny(word, "0123456789") {
			for _, id := range idShapes.FindAll(word, -1) {
				found(bytes.Trim(id, "-_"))
			}
		}
	}
}
