// Package late reads Late's session files, which record no times, models, tokens or folders.
package late

import (
	"path/filepath"
	"regexp"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// idPattern is the launch time, on the local clock.
var idPattern = regexp.MustCompile(`^session-\d{8}-\d{6}`)

const metaSuffix = ".meta.json"

// History is a session's messages, with the meta file beside it.
var History = &source.Format{
	Name:     "late/history",
	Provider: "late",
	Version:  2,
	Roots: func(home source.Home) []string {
		dirs := append([]string{home.Path(".local", "share")}, home.Dirs("APPDATA", "AppData", "Roaming")...)
		return source.Below(dirs, "late/sessions")
	},
	Matches: func(path string) bool {
		isMeta := strings.HasSuffix(source.Unpacked(path), metaSuffix)
		return source.IsJSON(path) && strings.HasPrefix(filepath.Base(path), "session-") && !isMeta
	},
	Recognises: func(path string, head []byte) bool {
		var first message
		source.ScanHead(head, func(s *jscan.Scanner) {
			for index := range s.Elements() {
				if index == 0 {
					first.scan(s)
				}
			}
		})
		hasOwnPath := idPattern.MatchString(filepath.Base(path)) || strings.Contains(filepath.ToSlash(path), "/late/")
		return hasOwnPath && (first.role != nil || first.hasContent)
	},
	Companions: func(path string) []string { return []string{stem(path) + metaSuffix} },
	Read:       func(sink *source.Sink) error { return sink.ReadDocument((&parser{sink: sink}).readDocument) },
	Resume: func(session *record.Session, _ string) []string {
		return []string{"late", "session", "load", session.ProviderID}
	},
}

func stem(path string) string { return strings.TrimSuffix(source.Unpacked(path), ".json") }
