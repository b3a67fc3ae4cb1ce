package extract

import (
	"os"
	"path/filepath"
	"slices"

	"astore/extract/internal/agentscli"
	"astore/extract/internal/claude"
	"astore/extract/internal/codex"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Scope says what is read.
type Scope struct {
	Home Home
	// Host names the machine that the home belongs to. It is empty for this one.
	Host string
	// Roots are further folders, in which providers are recognised by content.
	Roots []string
	// Exclude lists folders that are not looked into.
	Exclude []string
}

// Root is a folder or file that is looked at.
type Root struct {
	Path string
	Kind record.RootKind
	// Providers are the clients that keep their sessions here. An archive can hold any.
	Providers []string
	// HoldsSessions is false for a manifest or sidecar.
	HoldsSessions bool
	Exists        bool

	formats []*source.Format
	isNamed bool
}

var defaultArchives = []string{
	"Downloads/coding-sessions",
	"Desktop/developer-archive/x-backups-coding-sessions/keep-session-data",
	"Desktop/developer-archive/x-backups/x-backups-coding-sessions/keep-session-data",
	"Desktop/developer-archive/coding-sessions/keep-session-data",
	"Library/Mobile Documents/com~apple~CloudDocs/developer/coding-sessions-organized-20260531T052907Z/keep-session-data",
}

// roots lists the places to look at, the live ones first.
func (s Scope) roots() []*Root {
	var roots []*Root
	byPath := map[string]*Root{}
	add := func(path string, kind record.RootKind, format *source.Format) *Root {
		root := byPath[path]
		if root == nil {
			root = &Root{Path: path, Kind: kind}
			byPath[path] = root
			roots = append(roots, root)
		}
		if root.Kind == kind && !slices.Contains(root.formats, format) {
			root.formats = append(root.formats, format)
			root.HoldsSessions = root.HoldsSessions || !format.IsSidecar
			if kind == record.Live && !slices.Contains(root.Providers, format.Provider) {
				root.Providers = append(root.Providers, format.Provider)
			}
		}
		return root
	}
	for _, format := range formats {
		for _, path := range format.Roots(s.Home) {
			add(path, record.Live, format)
		}
	}
	for _, dir := range agentscli.Homes(s.Home) {
		for _, format := range []*source.Format{claude.Transcript, codex.Rollout} {
			for _, path := range format.Roots(Home{Dir: dir}) {
				if _, err := os.Stat(path); !isMissing(err) {
					add(path, record.Live, format)
				}
			}
		}
	}
	// Those homes come and go. With the folder above them as a root, the files of one that went are absent.
	roots = append(roots, &Root{Path: agentscli.HistoryDir(s.Home), Kind: record.Live})
	for _, format := range formats {
		if format.Recognises == nil {
			continue
		}
		for _, path := range archiveRoots(s.Home) {
			add(path, record.Archive, format)
		}
		add(s.Home.Path("Downloads", "session-backups"), record.Backup, format)
		for _, path := range s.Roots {
			add(path, record.Archive, format).isNamed = true
		}
	}
	return roots
}

func archiveRoots(home Home) []string {
	list, isSet := home.Env["AGENT_SESSION_EXTERNAL_ROOTS"]
	if !isSet {
		return source.Below([]string{home.Dir}, defaultArchives...)
	}
	var paths []string
	for _, path := range filepath.SplitList(list) {
		if path != "" {
			paths = append(paths, home.Expand(path))
		}
	}
	return paths
}
