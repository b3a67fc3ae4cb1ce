package record

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// loginName matches a user in a remote that is short enough to be a person's or a service's name.
var loginName = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*://)?[\w.-]{1,15}@`)

// MayHoldSecret reports whether CleanRemote removes more from a remote than a login name.
func MayHoldSecret(remote string) bool {
	remote = loginName.ReplaceAllString(strings.TrimSpace(remote), "$1")
	return CleanRemote(remote) != remote
}

// remoteName matches the stable names that a remote gives once it is clean.
var remoteName = regexp.MustCompile(`^git(?:hub)?:` + hostPattern + `(?:/` + pathPattern + `)?$`)

// Scrub removes all that may be a secret of a remote from a line, and reports whether it found any.
func (l *RepoLine) Scrub() (hadSecret bool) {
	hadSecret = MayHoldSecret(l.Remote)
	l.Remote = CleanRemote(l.Remote)
	if isFromUncleanRemote(l.StableName) {
		hadSecret = true
		l.DisplayName = ""
	}
	for _, name := range []*string{&l.StableName, &l.RelatedName} {
		if isFromUncleanRemote(*name) {
			// The lines that share a name still share one.
			*name = PublicID("repository", *name)
		}
	}
	for _, text := range []*string{&l.StableName, &l.RelatedName, &l.DisplayName, &l.Description, &l.Summary} {
		*text = cleanRemotesIn(*text)
	}
	for i := range l.Evidence {
		l.Evidence[i] = cleanRemotesIn(l.Evidence[i])
	}
	l.Metadata = CleanJSON(l.Metadata)
	return hadSecret
}

// isFromUncleanRemote tells a name that a scan made from a remote with a query or a command in it.
func isFromUncleanRemote(name string) bool {
	isOfRemote := strings.HasPrefix(name, "git:") || strings.HasPrefix(name, "github:")
	return isOfRemote && !strings.Contains(name, "://") && !remoteName.MatchString(name)
}

// cleanRemotesIn cleans each remote that a text mentions.
func cleanRemotesIn(text string) string {
	if !strings.Contains(text, "@") && !strings.Contains(text, "://") {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		remote := strings.Trim(word, `<>()[]"'.,:;!`)
		_, address, hasUser := strings.Cut(remote, "@")
		if strings.Contains(remote, "://") || hasUser && strings.Contains(address, ":") {
			words[i] = strings.Replace(word, remote, CleanRemote(remote), 1)
		}
	}
	return strings.Join(words, " ")
}

// CleanJSON rewrites a value of any shape so that its strings are safe to store. It returns nil for
// anything but JSON.
func CleanJSON(value []byte) json.RawMessage {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	if decoder.Decode(&tree) != nil {
		return nil
	}
	cleaned, _ := json.Marshal(cleanTree(tree)) // What was decoded can be encoded.
	return cleaned
}

func cleanTree(tree any) any {
	switch value := tree.(type) {
	case string:
		return cleanRemotesIn(Clean(value, MaxPath))
	case []any:
		for i := range value {
			value[i] = cleanTree(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = cleanTree(value[key])
		}
	}
	return tree
}
