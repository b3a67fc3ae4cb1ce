package extract

import "astore/extract/internal/source"

var accountFormats []*source.Format
