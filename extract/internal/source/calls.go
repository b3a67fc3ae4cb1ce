package source

import "astore/extract/record"

// OpenCalls maps the ids of recent tool calls to their keys. It serves formats in which an id alone
// is no key, because some model servers number their calls from 0 in every response.
type OpenCalls [][2]record.Key

// Add remembers a call, and gives its key back.
func (c *OpenCalls) Add(id []byte, key record.Key) record.Key {
	*c = append(*c, [2]record.Key{record.HashOf(id), key})
	return key
}

// Find gives the key of the call with an id.
func (c *OpenCalls) Find(id []byte) (record.Key, bool) {
	hash := record.HashOf(id)
	for _, call := range *c {
		if call[0] == hash {
			return call[1], true
		}
	}
	return 0, false
}
