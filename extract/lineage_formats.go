package extract

import (
	"astore/extract/internal/curated"
	"astore/extract/internal/source"
)

var lineageFormats = []*source.Format{curated.Overlays, curated.Marks, curated.BackupEvidence}
