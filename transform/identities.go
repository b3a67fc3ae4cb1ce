package transform

// Identities are the curated repo identities.
type Identities struct{}

func (d *derivation) deriveIdentities() {}
