package gitrepo

import (
	"iter"
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
)

// maxIncludeDepth ends a circle of config files that include each other.
const maxIncludeDepth = 5

// setting is one line of a git config file. Its section and key are in lower case.
type setting struct {
	section, subsection, key, value string
}

// config is the settings of one or more files, in the order that git reads them.
type config []setting

// readConfig reads a file and those that it includes. A missing file has no settings.
func readConfig(path, home string, depth int) config {
	text, _ := source.ReadSmall(path)
	var all config
	for s := range parseConfig(string(text)) {
		all = append(all, s)
		if s.section == "include" && s.key == "path" && depth < maxIncludeDepth {
			all = append(all, readConfig(includedPath(s.value, path, home), home, depth+1)...)
		}
	}
	return all
}

func includedPath(written, from, home string) string {
	if rest, isBelowHome := strings.CutPrefix(written, "~/"); isBelowHome {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(filepath.Dir(from), written)
}

func parseConfig(text string) iter.Seq[setting] {
	return func(yield func(setting) bool) {
		var current setting
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if header, isHeader := strings.CutPrefix(line, "["); isHeader {
				name, subsection, _ := strings.Cut(header, `"`)
				name, _, _ = strings.Cut(name, "]")
				current.section = strings.ToLower(strings.TrimSpace(name))
				current.subsection, _, _ = strings.Cut(subsection, `"`)
				continue
			}
			key, value, isSetting := strings.Cut(line, "=")
			current.key = strings.ToLower(strings.TrimSpace(key))
			current.value = configValue(value)
			if isSetting && !yield(current) {
				return
			}
		}
	}
}

// configValue takes the quotes or the comment off a value.
func configValue(value string) string {
	value = strings.TrimSpace(value)
	if rest, isQuoted := strings.CutPrefix(value, `"`); isQuoted {
		value, _, _ = strings.Cut(rest, `"`)
		return value
	}
	for _, comment := range []string{" #", " ;", "\t#", "\t;"} {
		value, _, _ = strings.Cut(value, comment)
	}
	return strings.TrimSpace(value)
}

// remote returns the URL of origin, or else of the first remote.
func (c config) remote() string {
	first := ""
	for _, s := range c {
		if s.section != "remote" || s.key != "url" {
			continue
		}
		if s.subsection == "origin" {
			return s.value
		}
		if first == "" {
			first = s.value
		}
	}
	return first
}

// expand applies the longest insteadOf rule that fits a remote. A remote that names a real host is
// left alone: such a rule leads to a mirror or a proxy, and the project is still the same.
func (c config) expand(remote string) string {
	if namesHost(remote) {
		return remote
	}
	var best setting
	for _, s := range c {
		isRule := s.section == "url" && s.key == "insteadof"
		if isRule && strings.HasPrefix(remote, s.value) && len(s.value) > len(best.value) {
			best = s
		}
	}
	return best.subsection + remote[len(best.value):]
}

// namesHost reports whether a remote has a domain name, as opposed to a shorthand such as "gh:".
func namesHost(remote string) bool {
	if _, address, isURL := strings.Cut(remote, "://"); isURL {
		remote = address
	}
	authority, _, _ := strings.Cut(remote, "/")
	host, _, _ := strings.Cut(authority[strings.LastIndexByte(authority, '@')+1:], ":")
	return strings.Contains(host, ".")
}
