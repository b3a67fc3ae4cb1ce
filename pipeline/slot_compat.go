package pipeline

import (
	"astore/load/compat"
	"astore/reports"
)

var compatCommands []*command

var compatOutputs = []*output{
	{"graph", stageGraph, compat.WriteGraph},
	{"store-export", stageBuild, compat.WriteStore},
	{"raw-source-manifest", stageBuild, reports.WriteRawManifest},
}
