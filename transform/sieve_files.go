package transform

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/tombstone"
)

// namesOf lists what other files may call an observation or its session.
func namesOf(h *holder, file string) []string {
	return []string{h.node.id, h.Identity, h.ProviderID, h.AgentID, h.ID, h.Alias, file, record.FileRef(file), path.Base(record.FileRef(file))}
}

// siftSessions drops the observations that have no row left, and takes out of the others what they
// say of anything that is gone.
func (s *sifting) siftSessions() {
	var staying []*holder
	for _, n := range s.nodes {
		if len(n.holders) == 0 && s.verdicts[n.no] != tombstone.Kept {
			s.bury(s.verdicts[n.no], n.id, n.namedID, n.namedPath, record.FileRef(n.namedPath))
		}
		for _, h := range n.holders {
			lost := s.losses[h.index]
			if lost.why != tombstone.Kept {
				s.hosts[h.Host] = true
				if h.Present && h.file.Host == "" {
					s.transcripts[h.Path] = true
				}
			}
			if lost.survivors > 0 {
				staying = append(staying, h)
				continue
			}
			s.bury(lost.why, namesOf(h, h.Path)...)
			s.Names.Add(record.MentionKey(h.ProviderID), lost.why)
			s.Names.Add(tombstone.HashName(tombstone.TitleHashes, h.Title), lost.why)
			s.Names.Add(tombstone.HashName(tombstone.HolderHashes, folderpath.Dir(h.Path)), s.causeOf(tombstone.NameHashes, h.Cwd))
		}
	}
	for _, h := range staying {
		s.leaveGoneFolder(h)
	}
	for _, h := range staying {
		for _, name := range namesOf(h, h.Path) {
			s.isAlive[tombstone.HashName(tombstone.NameHashes, name)] = true
		}
		s.isAlive[tombstone.HashName(tombstone.HolderHashes, folderpath.Dir(h.Path))], s.isAlive[record.MentionKey(h.ProviderID)] = true, true
	}
	s.replaceObservations(staying)
}

// leaveGoneFolder moves a session that began in a folder that is gone to where the rest of it ran.
// Some clients name a session's file after its folder; such a file loses its path.
func (s *sifting) leaveGoneFolder(h *holder) {
	why := s.causeOf(tombstone.NameHashes, h.Cwd)
	if why == tombstone.Kept {
		return
	}
	if strings.Contains(lettersOf(h.Path), lettersOf(folderpath.Base(h.Cwd))) {
		s.bury(why, h.Path, h.Ref)
		s.Names.Add(tombstone.HashName(tombstone.HolderHashes, folderpath.Dir(h.Path)), why)
		h.Path = fmt.Sprintf("forgotten/%016x", uint64(h.File))
		h.Ref, h.ResumeArgs = h.Path, nil
	}
	h.Cwd, h.Remote, h.Title, h.TitleByUser = s.losses[h.index].folder, "", "", false
	s.losses[h.index].isEndChanged = true
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (s *sifting) replaceObservations(staying []*holder) {
	stays := make(map[record.Key]*holder, len(staying))
	for _, h := range staying {
		stays[h.Key] = h
		for _, name := range []*string{&h.Parent, &h.ParentRef, &h.Ancestor} {
			if s.isGone(tombstone.NameHashes, *name) {
				*name = ""
			}
		}
		// A fork inherits its source's title along with the rows.
		if s.losses[h.index].why != tombstone.Kept && s.isGone(tombstone.TitleHashes, h.Title) {
			h.Title, h.TitleByUser = "", false
		}
	}
	observations := make([]record.Observation, 0, len(staying))
	for i := range s.facts.Observations {
		before := &s.facts.Observations[i]
		h := stays[before.Key]
		if h != nil {
			observations = append(observations, h.Observation.Observation)
		}
		s.removal.IsEmpty = s.removal.IsEmpty && h != nil && h.Session == before.Session
	}
	s.facts.Observations = observations
}

// siftFiles takes the paths and problems from the files of which nothing is left. Their keys and
// stamps stay, so that a run knows them, and does not read them again until they change.
func (s *sifting) siftFiles() {
	type state struct {
		wasRead, isEndChanged bool
		// path is empty unless an observation stays.
		path string
	}
	states := map[record.Key]state{}
	for _, h := range s.holders {
		now, lost := states[h.File], s.losses[h.index]
		now.wasRead, now.isEndChanged = true, now.isEndChanged || lost.isEndChanged
		if lost.survivors > 0 && now.path != h.file.Path {
			now.path = h.Path
		}
		states[h.File] = now
	}
	hasNotes, isHidden := s.filesWithNotes(), map[record.Key]bool{}
	files := make([]record.File, 0, len(s.facts.Files))
	for _, file := range s.facts.Files {
		before, now := file, states[file.Key]
		switch {
		case now.path != "":
			if file.Path = now.path; now.isEndChanged {
				file.Cursor = ""
			}
		case now.wasRead || !hasNotes[file.Key] && (s.mentionsGone(file.Path) || s.isGone(tombstone.HolderHashes, folderpath.Dir(file.Path))):
			file = record.File{Key: file.Key, Host: file.Host, Reader: file.Reader, Stamp: file.Stamp, Present: file.Present, Pass: file.Pass}
		}
		isHidden[file.Key], s.removal.IsEmpty = file.Path != before.Path, s.removal.IsEmpty && file == before
		if file.Path != "" || file.Present && !slices.Contains(s.sieve.ImportedHosts, file.Host) {
			files = append(files, file)
		}
	}
	s.facts.Files = files
	s.facts.Problems = slices.DeleteFunc(slices.Clone(s.facts.Problems), func(p record.Problem) bool { return isHidden[p.File] })
}
