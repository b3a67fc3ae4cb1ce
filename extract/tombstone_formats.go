package extract

import (
	"astore/extract/internal/source"
	"astore/extract/internal/tombstone"
)

var tombstoneFormats = []*source.Format{tombstone.Sidecar}
