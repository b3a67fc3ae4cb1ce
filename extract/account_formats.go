package extract

import (
	"astore/extract/internal/agentscli"
	"astore/extract/internal/source"
)

var accountFormats = []*source.Format{agentscli.Manifest}
