package transform

// Threading is the logical threads, and what to resume.
type Threading struct{}

func (d *derivation) deriveThreads() {}
