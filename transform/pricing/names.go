package pricing

import (
	"regexp"
	"strings"
)

var (
	// namePrefix is the name of a gateway, a vendor or a cloud's region.
	namePrefix = regexp.MustCompile(`^([^/]*/|[a-z-]+\.)`)
	// nameSuffix is a context size in brackets, a release date, or a version of Bedrock or Vertex AI.
	nameSuffix = regexp.MustCompile(`(\[\w+\]|[-@]20\d\d-?\d\d-?\d\d|-v\d+:\d+|@default|@latest)$`)
	// claudeVersion is Bedrock's short form. For other vendors, as in deepseek-v3, it names the model.
	claudeVersion = regexp.MustCompile(`(claude-.+)-v\d+$`)
)

// Key returns the form in which model names are compared. Gateways write 4.5 where a vendor has 4-5.
func Key(name string) string { return strings.ReplaceAll(strings.ToLower(name), ".", "-") }

// lookupKeys returns the keys under which a model may be listed, from the most exact to the plainest.
// Only what a client or a gateway adds is taken off, so a merely similar model is never among them.
func lookupKeys(model string) []string {
	var keys []string
	for name := strings.ToLower(model); name != ""; name = cutSuffix(name) {
		for rest := name; rest != ""; rest = cutPrefix(rest) {
			keys = append(keys, Key(rest))
		}
	}
	return keys
}

// IsPrefixed reports whether a name begins with that of a gateway, a vendor or a region.
func IsPrefixed(name string) bool { return namePrefix.MatchString(name) }

// cutPrefix returns the name without its first prefix, or "" if it has none.
func cutPrefix(name string) string {
	prefix := namePrefix.FindString(name)
	if prefix == "" {
		return ""
	}
	return name[len(prefix):]
}

// cutSuffix returns the name without its last suffix, or "" if it has none.
func cutSuffix(name string) string {
	if suffix := nameSuffix.FindString(name); suffix != "" {
		return strings.TrimSuffix(name, suffix)
	}
	if claudeVersion.MatchString(name) {
		return claudeVersion.ReplaceAllString(name, "$1")
	}
	return ""
}

// Undated returns a model's name without a release date, a cloud's version or a context size.
func Undated(name string) string {
	for shorter := name; shorter != ""; shorter = cutSuffix(shorter) {
		name = shorter
	}
	return name
}
