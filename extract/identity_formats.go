package extract

import "astore/extract/internal/source"

var identityFormats []*source.Format
