package transform

// Artifacts are manual exports, linked to their sessions.
type Artifacts struct{}

func (d *derivation) deriveArtifacts() {}
