package record

// ArtifactRecords are the manual exports of sessions.
type ArtifactRecords struct {
	Exports []Export `table:"internal.manual_exports"`
}

// Export is a Markdown or HTML file that a person made of one session or several.
type Export struct {
	SourceLine
	// Mentions has the MentionKey of each word that looks like a session id. The words are not
	// kept, since a secret can look like one too.
	Mentions []Key `db:"mentions"`
}

// MentionKey returns a hash of a provider's session id that a text mentions.
func MentionKey(id string) Key { return NewKey("mention").WithString(id) }
