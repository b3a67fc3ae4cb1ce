package source

import (
	"slices"

	"astore/extract/record"
)

// maxOpenCalls bounds a parser's state. It is far more than one response makes.
const maxOpenCalls = 256

// OpenCalls maps the ids of recent tool calls to their keys, so that a result finds its call where
// the id alone is no key. It belongs in a parser's saved state.
type OpenCalls [][2]record.Key

// CallKey returns the ScopedKey of a call, and remembers it if ResultKey will need it.
func (c *OpenCalls) CallKey(domain record.Key, id []byte, scope record.Key) record.Key {
	key := ScopedKey(domain, id, scope)
	if !IsUniqueID(id) {
		c.Add(id, key)
	}
	return key
}

// ResultKey returns the key that CallKey gave to the latest call with this id.
func (c *OpenCalls) ResultKey(domain record.Key, id []byte) (key record.Key, found bool) {
	if IsUniqueID(id) {
		return domain.With(id), true
	}
	return c.Find(id)
}

// Add remembers a call, and returns its key.
func (c *OpenCalls) Add(id []byte, key record.Key) record.Key {
	if len(*c) == maxOpenCalls {
		*c = slices.Delete(*c, 0, maxOpenCalls/2)
	}
	*c = append(*c, [2]record.Key{record.HashOf(id), key})
	return key
}

// Find returns the key of the latest call with an id.
func (c *OpenCalls) Find(id []byte) (record.Key, bool) {
	hash := record.HashOf(id)
	for _, call := range slices.Backward(*c) {
		if call[0] == hash {
			return call[1], true
		}
	}
	return 0, false
}
