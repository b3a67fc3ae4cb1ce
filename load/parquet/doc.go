// Package parquet writes a host's facts to a folder of Parquet files, and merges such folders into a
// store. Export takes a store. Discover takes folders and returns the exports that are new, which
// Import merges into an update.
//
// An export may be the only copy of some history. So one is replaced only by a store that wrote or
// merged it, and one is merged as this machine's only if it provably is (owner.go).
package parquet
