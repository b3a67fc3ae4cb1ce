package extract

import "astore/extract/internal/source"

var agentFormats []*source.Format
