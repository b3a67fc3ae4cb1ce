package source

import "astore/extract/record"

// sourceID is the id of the place that a file was found in.
func sourceID(provider string, file *record.File) string {
	return record.SourceOf(provider, file.RootKind, file.Root, file.Path).ID()
}
