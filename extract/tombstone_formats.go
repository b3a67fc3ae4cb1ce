package extract

import "astore/extract/internal/source"

var tombstoneFormats []*source.Format
