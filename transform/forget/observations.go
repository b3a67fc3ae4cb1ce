package forget

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// removeObservations drops the observations that have no row left, and takes out of the others what
// they say of anything that is gone.
func (s *sweep) removeObservations(v *verdicts, losses []loss) {
	var staying []*sessions.Observation
	for _, n := range s.graph.Nodes {
		if cause := v.ofSession[n.No]; !n.WasRead() && cause != tombstone.Kept {
			s.names.remove(cause, n.ID, n.ProviderSessionID, n.Path, record.FileRef(n.Path))
		}
		for _, o := range n.Observations {
			lost := losses[o.Index]
			if lost.cause != tombstone.Kept {
				s.hosts[o.Host] = true
				if o.Present && o.IsLocal() {
					s.transcripts[o.Path] = true
				}
			}
			if lost.survivors > 0 {
				staying = append(staying, o)
			} else {
				s.removeNamesOf(o, lost.cause)
			}
		}
	}
	// Each loop depends on all of the one before.
	for _, o := range staying {
		s.leaveGoneFolder(o, &losses[o.Index])
	}
	for _, o := range staying {
		s.keepNamesOf(o)
	}
	for _, o := range staying {
		s.clearGoneNames(o, losses[o.Index])
	}
	s.replaceObservations(staying)
}

// namesOf returns all that other files may call an observation or its session.
func namesOf(o *sessions.Observation) []string {
	ref := record.FileRef(o.Path)
	return []string{o.Node.ID, o.Identity, o.ProviderID, o.AgentID, o.ID, o.Alias, o.Path, ref, path.Base(ref)}
}

func fileFolderHash(o *sessions.Observation) record.Key {
	return tombstone.FileFolder.Hash(folderpath.Dir(o.Path))
}

func (s *sweep) removeNamesOf(o *sessions.Observation, cause tombstone.Cause) {
	s.names.remove(cause, namesOf(o)...)
	s.index.Names.Add(record.MentionKey(o.ProviderID), cause)
	s.index.Names.Add(tombstone.Title.Hash(o.Title), cause)
	// The file's folder may be named after the session's, so it goes when that one does.
	s.index.Names.Add(fileFolderHash(o), s.names.cause(o.Cwd))
}

func (s *sweep) keepNamesOf(o *sessions.Observation) {
	s.names.keep(namesOf(o)...)
	s.names.isInUse[record.MentionKey(o.ProviderID)] = true
	s.names.isInUse[fileFolderHash(o)] = true
}

// leaveGoneFolder moves a session that began in a folder that is gone to where the rest of it ran.
func (s *sweep) leaveGoneFolder(o *sessions.Observation, lost *loss) {
	cause := s.names.cause(o.Cwd)
	if cause == tombstone.Kept {
		return
	}
	// Some clients name a session's file after its folder. Such a file loses its path.
	if strings.Contains(lettersAndDigits(o.Path), lettersAndDigits(folderpath.Base(o.Cwd))) {
		s.names.remove(cause, o.Path, o.Ref)
		s.index.Names.Add(fileFolderHash(o), cause)
		o.Path = fmt.Sprintf("forgotten/%016x", uint64(o.File))
		o.Ref = o.Path
		o.ResumeArgs = nil
	}
	o.Cwd = lost.folder
	o.Remote = ""
	clearTitle(o)
	lost.isCursorStale = true
}

// lettersAndDigits returns the ASCII letters and digits of a text, in lower case.
func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func clearTitle(o *sessions.Observation) {
	o.Title = ""
	o.TitleByUser = false
}

func (s *sweep) clearGoneNames(o *sessions.Observation, lost loss) {
	for _, name := range []*string{&o.Parent, &o.ParentRef, &o.Ancestor} {
		if s.names.isGone(*name) {
			*name = ""
		}
	}
	// A fork inherits its source's title along with the rows.
	if lost.cause != tombstone.Kept && s.names.causeIn(tombstone.Title, o.Title) != tombstone.Kept {
		clearTitle(o)
	}
}

// replaceObservations writes the observations that stay back to the facts, in the facts' order.
func (s *sweep) replaceObservations(staying []*sessions.Observation) {
	byKey := make(map[record.Key]*ledger.Observation, len(staying))
	for _, o := range staying {
		byKey[o.Key] = o.Observation
	}
	observations := make([]record.Observation, 0, len(staying))
	for i := range s.facts.Observations {
		before := &s.facts.Observations[i]
		after := byKey[before.Key]
		if after != nil {
			observations = append(observations, after.Observation)
		}
		if after == nil || after.Session != before.Session {
			s.isChanged = true
		}
	}
	s.facts.Observations = observations
}
