package extract

import "astore/extract/internal/source"

var lineageFormats []*source.Format
