package record

// AccountNotes are agents-cli's migration records.
type AccountNotes struct{}
