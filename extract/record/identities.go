package record

// IdentityNotes are the curated repo identities.
type IdentityNotes struct{}
