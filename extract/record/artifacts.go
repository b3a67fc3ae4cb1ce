package record

// ArtifactNotes are the manual exports of sessions.
type ArtifactNotes struct{}
