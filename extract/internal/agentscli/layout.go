// Package agentscli reads what agents-cli keeps: installations of clients, each with a home, and
// the manifests of the migrations that fold them into one slot per account.
package agentscli

import (
	"os"
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
)

// layout is the path of a .agents folder.
type layout string

func layoutOf(home source.Home) layout { return layout(home.Path(".agents")) }

func (l layout) path(parts ...string) string {
	return filepath.Join(append([]string{string(l)}, parts...)...)
}

func (l layout) history(parts ...string) string {
	return l.path(append([]string{".history"}, parts...)...)
}

// local reads a path that was written under another home as the same one under this.
func (l layout) local(path string) string {
	if _, below, found := strings.Cut(strings.ReplaceAll(path, `\`, "/"), "/.agents/"); found && !strings.HasPrefix(path, string(l)) {
		return l.path(below)
	}
	return path
}

// HistoryDir holds all of Homes.
func HistoryDir(home source.Home) string { return layoutOf(home).history() }

// Homes lists the homes of the installations, the slots and the trash.
func Homes(home source.Home) (homes []string) {
	l := layoutOf(home)
	homes = source.Below(foldersAt(l.history("versions"), 2), "home")
	homes = append(homes, foldersAt(l.history("accounts"), 2)...)
	return append(homes, source.Below(foldersAt(l.history("trash", "versions"), 3), "home")...)
}

// foldersAt lists the folders at a depth below dir, in name order. One that cannot be listed stands
// for what is in it, so that looking there is reported.
func foldersAt(dir string, depth int) (folders []string) {
	if depth == 0 {
		return []string{dir}
	}
	entries, err := os.ReadDir(dir)
	if os.IsPermission(err) {
		return []string{dir}
	}
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, foldersAt(filepath.Join(dir, entry.Name()), depth-1)...)
		}
	}
	return folders
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
