package redact

import (
	"astore/extract"
	"astore/load"
)

func Edition(edition *load.Edition) *load.Edition { return Copy(edition, extract.Providers()) }
