// Package lookup takes what a person typed, and returns the session or the projects that it names.
// Otherwise it returns an error that offers the nearest names.
package lookup

// firstMatches tries tests in order, and returns the items that pass the first one that any passes.
func firstMatches[T any](items []T, tests ...func(*T) bool) []*T {
	for _, test := range tests {
		var found []*T
		for i := range items {
			if test(&items[i]) {
				found = append(found, &items[i])
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}
