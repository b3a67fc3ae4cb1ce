// Package folderpath compares and takes apart the paths that sessions record. They may come from any
// operating system and need not exist here, so path/filepath does not serve.
package folderpath

import (
	"cmp"
	"iter"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// separators are those of Unix and of Windows.
const separators = `/\`

// Key returns a form of a path that is the same for every spelling of the folder: composed or
// decomposed Unicode, with or without a last separator, and a Windows drive in any case, with either
// separator, or through WSL. Tombstones hold hashes of keys, so change the key of a path only to
// join it with another spelling.
func Key(path string) string {
	path = insideWSL(strings.TrimPrefix(norm.NFC.String(path), `\\?\`))
	if rest, isMount := strings.CutPrefix(path, "/mnt/"); isMount && startsWithLetter(rest) {
		if len(rest) == 1 || rest[1] == '/' {
			path = rest[:1] + ":" + rest[1:]
		}
	}
	if startsWithLetter(path) && strings.HasPrefix(path[1:], ":") {
		path = strings.ToLower(strings.ReplaceAll(path, `\`, "/"))
	}
	return cmp.Or(strings.TrimRight(path, "/"), path)
}

// wslShare matches how Windows reaches into a WSL distribution, once a leading \\?\ is cut off.
var wslShare = regexp.MustCompile(`(?i)^(?:[\\/]{2}|UNC\\)wsl(?:\$|\.localhost)[\\/][^\\/]*[\\/]?`)

// insideWSL returns a path on a WSL share as the distribution itself spells it, and any other as it is.
func insideWSL(path string) string {
	share := wslShare.FindString(path)
	if share == "" {
		return path
	}
	return "/" + strings.ReplaceAll(path[len(share):], `\`, "/")
}

func startsWithLetter(path string) bool {
	return path != "" && ('a' <= path[0] && path[0] <= 'z' || 'A' <= path[0] && path[0] <= 'Z')
}

// Base returns the last name in a path as it was written.
func Base(path string) string {
	trimmed := strings.TrimRight(path, separators)
	name := trimmed[strings.LastIndexAny(trimmed, separators)+1:]
	return cmp.Or(name, path)
}

// Dir returns a path as it was written, up to its last separator. It returns "" for a name in the root.
func Dir(path string) string {
	end := strings.LastIndexAny(path, separators)
	return path[:max(end, 0)]
}

// Parent returns the Key of the folder above a Key, or "" for a root.
func Parent(key string) string {
	end := strings.LastIndexByte(key, '/')
	switch {
	case end > 0:
		return key[:end]
	case end == 0 && key != "/":
		return "/"
	}
	return ""
}

// SelfAndAncestors yields a Key, and then that of each folder above it.
func SelfAndAncestors(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := key; folder != ""; folder = Parent(folder) {
			if !yield(folder) {
				return
			}
		}
	}
}

// IsAtOrBelow reports whether a Key is that of a folder, or of something in it.
func IsAtOrBelow(key, folder string) bool {
	return key == folder || strings.HasPrefix(key, strings.TrimSuffix(folder, "/")+"/")
}

// IsHome reports whether a Key has the form of a home directory, or of a folder that all users share.
func IsHome(key string) bool {
	parent := Parent(key)
	return parent == "" || holdsHomes(key) || holdsHomes(parent) || key == "/root" || key == "/tmp"
}

func holdsHomes(key string) bool { return key == "/home" || key == "/Users" || key == "c:/users" }
