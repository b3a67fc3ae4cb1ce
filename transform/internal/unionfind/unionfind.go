// Package unionfind takes pairs of related values and returns their connected components.
package unionfind

// Sets maps a value to another one of its set. Each value starts in a set of its own.
type Sets[T comparable] map[T]T

// Find returns the value that represents the set of a value.
func (s Sets[T]) Find(value T) T {
	root := value
	for parent, found := s[root]; found; parent, found = s[root] {
		root = parent
	}
	// Point the whole path at the root, so that the next search is short.
	for value != root {
		parent := s[value]
		s[value] = root
		value = parent
	}
	return root
}

// Union merges the sets of two values.
func (s Sets[T]) Union(a, b T) {
	if rootA, rootB := s.Find(a), s.Find(b); rootA != rootB {
		s[rootB] = rootA
	}
}
