package extract

import (
	"astore/extract/internal/identities"
	"astore/extract/internal/source"
)

var identityFormats = []*source.Format{identities.Sidecar}
