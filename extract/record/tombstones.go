package record

// TombstoneNotes say what was forgotten.
type TombstoneNotes struct{}
