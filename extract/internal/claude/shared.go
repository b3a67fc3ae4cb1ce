package claude

import "astore/extract/record"

// ResponseKey returns the usage key of a response with a unique id, for clients that import it.
func ResponseKey(id []byte) record.Key { return responseKeys.With(id) }
