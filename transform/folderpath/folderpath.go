package folderpath

import (
	"cmp"
	"iter"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Key is the same for every spelling of one folder: composed or decomposed Unicode, with or
// without a last separator, and a Windows drive in any case, with either separator, or through WSL.
func Key(path string) string {
	path = strings.TrimPrefix(norm.NFC.String(path), `\\?\`)
	if rest, found := strings.CutPrefix(path, "/mnt/"); found && isDriveLetter(rest) && (len(rest) == 1 || rest[1] == '/') {
		path = rest[:1] + ":" + rest[1:]
	}
	if isDriveLetter(path) && strings.HasPrefix(path[1:], ":") {
		path = strings.ToLower(strings.ReplaceAll(path, `\`, "/"))
	}
	for _, share := range []string{`\\wsl$\`, `\\wsl.localhost\`} {
		if rest, found := strings.CutPrefix(path, share); found {
			_, inside, _ := strings.Cut(rest, `\`)
			path = "/" + strings.ReplaceAll(inside, `\`, "/")
		}
	}
	if trimmed := strings.TrimRight(path, "/"); trimmed != "" {
		return trimmed
	}
	return path
}

func isDriveLetter(path string) bool { return path != "" && path[0]|0x20 >= 'a' && path[0]|0x20 <= 'z' }

// SelfAndAncestors yields a FolderKey and then each folder above it.
func SelfAndAncestors(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for above := key; above != "" && yield(above); {
			above = Parent(above)
		}
	}
}

// Parent gives the folder above a FolderKey, or "".
func Parent(key string) string {
	switch end := strings.LastIndexByte(key, '/'); {
	case end > 0:
		return key[:end]
	case end == 0 && key != "/":
		return "/"
	}
	return ""
}

func Base(path string) string {
	trimmed := strings.TrimRight(path, `/\`)
	return cmp.Or(trimmed[strings.LastIndexAny(trimmed, `/\`)+1:], path)
}

// IsHome reports whether a FolderKey has the form of a home directory, or of a folder that all share.
func IsHome(key string) bool {
	holdsHomes := func(key string) bool { return key == "/home" || key == "/Users" || key == "c:/users" }
	return Parent(key) == "" || holdsHomes(key) || holdsHomes(Parent(key)) || key == "/root" || key == "/tmp"
}

func IsAtOrBelow(key, above string) bool {
	return key == above || strings.HasPrefix(key, strings.TrimSuffix(above, "/")+"/")
}

func Dir(file string) string { return file[:max(strings.LastIndexAny(file, `/\`), 0)] }
