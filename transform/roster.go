package transform

// Roster is the agents of all agent managers.
type Roster struct{}

func (d *derivation) deriveRoster() {}
