package totals

// IsFiltered reports whether the query leaves anything out within its range of time.
func (q *Query) IsFiltered() bool {
	return len(q.Projects)+len(q.Providers)+len(q.Sessions)+len(q.Where) > 0
}

// Unfiltered returns the query for all that happened within its range of time.
func (q *Query) Unfiltered() Query {
	all := *q
	all.Projects = nil
	all.Providers = nil
	all.Sessions = nil
	all.Where = nil
	return all
}
