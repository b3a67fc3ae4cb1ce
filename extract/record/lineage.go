package record

// LineageNotes are the curated overlays and marks.
type LineageNotes struct{}
