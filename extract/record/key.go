// Package record holds the provider-neutral records that extract produces.
//
// A field's db tag names its column in the store. No record holds transcript text.
package record

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/zeebo/xxh3"
)

// Key is a 64-bit identity built from a list of parts. It is signed so that DuckDB, Parquet and
// Spark all hold it as BIGINT. Stored keys depend on this hash: changing it needs a migration.
type Key int64

// NewKey starts a key in a domain, such as "claude row". Keys of different domains are unrelated.
func NewKey(domain string) Key { return Key(xxh3.HashString(domain)) }

// With adds a part.
func (k Key) With(part []byte) Key { return Key(xxh3.HashSeed(part, uint64(k))) }

// WithString adds a part. It gives the same key as With does for the same bytes.
func (k Key) WithString(part string) Key { return Key(xxh3.HashStringSeed(part, uint64(k))) }

// WithInt adds a number.
func (k Key) WithInt(part int64) Key {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], uint64(part))
	return k.With(bytes[:])
}

// PublicID is the form of id that outputs and sidecars use: the prefix, an underscore, and the
// first 16 hex digits of SHA-256 over the non-empty parts joined by NUL.
func PublicID(prefix string, parts ...string) string {
	joined := make([]byte, 0, 256)
	for _, part := range parts {
		if part == "" {
			continue
		}
		if len(joined) > 0 {
			joined = append(joined, 0)
		}
		joined = append(joined, part...)
	}
	sum := sha256.Sum256(joined)
	return prefix + "_" + hex.EncodeToString(sum[:8])
}

// HashOf is the content hash of a row: XXH3 of its bytes.
func HashOf(row []byte) Key { return Key(xxh3.Hash(row)) }
