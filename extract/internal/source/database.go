package source

import (
	"astore/extract/record"
)

// A database holds many sessions, and changes whenever one of them does. So its cursor keeps a
// fingerprint of each session, and only those that differ are read. The others are listed in
// FileResult.Unchanged, and the store carries their rows over to the new pass. A session that is
// neither read nor listed has left the database, and is absent.

// fingerprints maps the keys of observations to what their sessions looked like.
type fingerprints map[record.Key]record.Key

// sessionCache is what a reading knows of the sessions in a database.
type sessionCache struct {
	// earlier has only sessions that the store holds from the last reading.
	earlier fingerprints
	current fingerprints
	// reading is the observation that SkipUnchanged last asked to be read.
	reading record.Key
}

// SkipUnchanged reports whether the store already has a session as it is now, so that it need not be
// read. A Read function calls it ahead of each session, with the ids that it will put in Session. The
// fingerprint must change whenever anything that is recorded would, the title included.
func (s *Sink) SkipUnchanged(providerID, agentID string, fingerprint record.Key) bool {
	cache := &s.sessions
	key := s.observationKey(providerID, agentID)
	if cache.current == nil {
		cache.current = fingerprints{}
	}
	cache.current[key] = fingerprint
	if earlier, isKnown := cache.earlier[key]; isKnown && earlier == fingerprint {
		cache.reading = 0
		s.result.Unchanged = append(s.result.Unchanged, key)
		return true
	}
	cache.reading = key
	return false
}

// noteProblem has the current session read again next time, since each reading replaces the problems.
func (c *sessionCache) noteProblem() { delete(c.current, c.reading) }

// EndSharedSession is EndSession for a file that holds many sessions, so that its path cannot be
// all of an observation's id.
func (s *Sink) EndSharedSession() {
	before := len(s.result.Observations)
	s.EndSession()
	s.sessions.reading = 0
	if len(s.result.Observations) > before {
		last := &s.result.Observations[before]
		last.ID = record.PublicID("obs", last.SourceID, s.Path, last.ProviderID)
	}
}

// readWhole runs a format's Read function, with the fingerprints of the last reading.
func readWhole(sink *Sink, job Job) error {
	saved := parseCursor(job.File.Cursor).Sessions
	sink.sessions.earlier = fingerprints{}
	for _, observation := range job.Earlier {
		if fingerprint, isSaved := saved[observation.Key]; isSaved {
			sink.sessions.earlier[observation.Key] = fingerprint
		}
	}
	err := job.Format.Read(sink)
	sink.result.File.Cursor = summary{FutureTime: sink.futureTime, Sessions: sink.sessions.current}.encode()
	return err
}
