package ledger

import "astore/extract/record"

// Catalog is the small tables that give the numbers in rows their meaning, and groups their names.
// It is always whole.
type Catalog struct {
	// Sessions, Dimensions and Kinds are indexed by the numbers that rows carry.
	Sessions   []Session     `table:"sessions"`
	Dimensions []Dimensions  `table:"internal.places"`
	Kinds      []record.Kind `table:"internal.kinds"`
	Projects   []Project     `table:"projects"`
	Agents     []Agent       `table:"agents"`
}

// Catalog returns the ledger's own tables, not copies.
func (l *Ledger) Catalog() *Catalog {
	return &Catalog{
		Sessions:   l.Sessions,
		Dimensions: l.Dimensions,
		Kinds:      l.Kinds,
		Projects:   l.Projects,
		Agents:     l.Agents,
	}
}

// SessionsByID indexes the sessions.
func (c *Catalog) SessionsByID() map[string]*Session { return sessionsByID(c.Sessions) }

// ProjectsByKey indexes the projects.
func (c *Catalog) ProjectsByKey() map[string]*Project { return projectsByKey(c.Projects) }
