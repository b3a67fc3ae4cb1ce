package source

import "astore/extract/record"

// uniqueIDLength is the length from which an id is taken to be random, and not a counter.
const uniqueIDLength = 16

// IDKey keys the current row by its id. A short id needs the row's time too, and a row that lacks
// either is known only by its place in this session.
func (s *Sink) IDKey(domain record.Key, id []byte, time record.Time) record.Key {
	switch key := domain.With(id); {
	case len(id) >= uniqueIDLength:
		return key
	case len(id) > 0 && time != 0:
		return key.WithInt(int64(time))
	default:
		return key.WithString(s.Session.Identity).WithInt(int64(s.place.Row))
	}
}

// EndSharedSession is EndSession for a file that holds many sessions, so that its path cannot be
// all of an observation's id.
func (s *Sink) EndSharedSession() {
	before := len(s.result.Observations)
	if s.EndSession(); len(s.result.Observations) > before {
		last := &s.result.Observations[before]
		last.ID = record.PublicID("obs", last.SourceID, s.Path, last.ProviderID)
	}
}
