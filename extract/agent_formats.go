package extract

import (
	"astore/extract/internal/agentcode"
	"astore/extract/internal/agentfile"
	"astore/extract/internal/autonomos"
	"astore/extract/internal/devkit"
	"astore/extract/internal/source"
)

var agentFormats = []*source.Format{
	autonomos.Legacy,
	autonomos.Record,
	devkit.Registry,
	devkit.LegacyRegistry,
	agentcode.Workspace,
	agentfile.Sidecar,
}
