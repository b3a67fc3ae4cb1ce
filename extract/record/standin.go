package record

import "strings"

var standInKeys = NewKey("stand-in")

// StandInKey returns the usage key of a sum that a parent keeps for the sub-agent whose session is in
// a file. The sum must not count if the ledger has that file's own usage. Only the end of the path is
// used, so that the key holds in a copy of the home.
func StandInKey(path string) Key {
	const keptParts = 4
	path = strings.TrimSuffix(strings.TrimSuffix(path, ".zst"), ".gz")
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	return standInKeys.WithString(strings.Join(parts[max(len(parts)-keptParts, 0):], "/"))
}
