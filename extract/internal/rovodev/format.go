// Package rovodev reads Rovo Dev CLI's session documents.
package rovodev

import (
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Context is a session, with the metadata file beside it.
var Context = &source.Format{
	Name:     "rovodev/context",
	Provider: "rovodev",
	Version:  2,
	Roots:    roots,
	Matches:  func(path string) bool { return filepath.Base(source.Unpacked(path)) == "session_context.json" },
	Recognises: func(_ string, head []byte) (found bool) {
		source.ScanHead(head, func(s *jscan.Scanner) {
			for key := range s.Fields() {
				found = found || string(key) == "message_history" || string(key) == "deps"
			}
		})
		return found
	},
	Companions: func(path string) []string { return []string{metadataPath(path)} },
	Read:       func(sink *source.Sink) error { return sink.ReadDocument((&parser{sink: sink}).readDocument) },
	Resume: func(session *record.Session, _ string) []string {
		if session.Relation == record.Subagent {
			return nil
		}
		return []string{"acli", "rovodev", "run", "--restore", session.ProviderID}
	},
}

const metadataName = "metadata.json"

func metadataPath(path string) string { return filepath.Join(filepath.Dir(path), metadataName) }

func roots(home source.Home) []string {
	var config struct {
		// The guide and the configuration file spell the setting differently.
		Sessions struct {
			Snake string `yaml:"persistence_dir"`
			Camel string `yaml:"persistenceDir"`
		} `yaml:"sessions"`
	}
	// Settings that the client cannot read do not move its sessions either.
	if data, err := source.ReadSmall(home.Path(".rovodev", "config.yml")); err == nil {
		_ = yaml.Unmarshal(data, &config)
	}
	roots := []string{home.Path(".rovodev", "sessions")}
	for _, dir := range []string{config.Sessions.Snake, config.Sessions.Camel} {
		// The client writes its default out in full, which in a copied home names the original.
		isDefault := strings.HasSuffix(filepath.ToSlash(filepath.Clean(dir)), "/.rovodev/sessions")
		if !isDefault && (filepath.IsAbs(dir) || strings.HasPrefix(dir, "~/")) {
			roots = append(roots, home.Expand(dir))
		}
	}
	return roots
}
