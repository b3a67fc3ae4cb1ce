package forget

import (
	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/sliceutil"
	"astore/transform/internal/tombstone"
)

// fileLoss is what happened to all observations of one file.
type fileLoss struct {
	hadSessions, isCursorStale bool
	// path is what the file is called from now on, or empty if none of its sessions stays.
	path string
}

// blankFiles takes the paths and problems from the files of which nothing is left. Their keys and
// stamps stay, so that a run knows them and does not read them again until they change.
func (s *sweep) blankFiles(losses []loss) {
	fileLosses := s.lossesByFile(losses)
	hasRecords := s.filesWithRecords()
	lostItsPath := map[record.Key]bool{}
	files := make([]record.File, 0, len(s.facts.Files))
	for _, before := range s.facts.Files {
		file := before
		lost := fileLosses[file.Key]
		switch {
		case lost.path != "":
			file.Path = lost.path
			if lost.isCursorStale {
				file.Cursor = ""
			}
		case lost.hadSessions || !hasRecords[file.Key] && s.isPathGone(file.Path):
			file = record.File{
				Key: file.Key, Host: file.Host, Reader: file.Reader, Stamp: file.Stamp, Present: file.Present, Pass: file.Pass,
			}
		}
		lostItsPath[file.Key] = file.Path != before.Path
		s.isChanged = s.isChanged || file != before
		// A blank entry is of no use for a file that no run will come across.
		if file.Path != "" || file.Present && !s.isImported(&file) {
			files = append(files, file)
		}
	}
	s.facts.Files = files
	s.facts.Problems = sliceutil.Filter(s.facts.Problems, func(p record.Problem) bool { return !lostItsPath[p.File] })
}

func (s *sweep) lossesByFile(losses []loss) map[record.Key]fileLoss {
	byFile := map[record.Key]fileLoss{}
	for _, n := range s.graph.Nodes {
		for _, o := range n.Observations {
			lost := losses[o.Index]
			file := byFile[o.File]
			file.hadSessions = true
			file.isCursorStale = file.isCursorStale || lost.isCursorStale
			// A file keeps its real path if any of its sessions does.
			if lost.survivors > 0 && file.path != o.FileRecord.Path {
				file.path = o.Path
			}
			byFile[o.File] = file
		}
	}
	return byFile
}

func (s *sweep) isPathGone(path string) bool {
	return s.names.isMentionedIn(path) || s.names.causeIn(tombstone.FileFolder, folderpath.Dir(path)) != tombstone.Kept
}

// blankContexts empties the contexts that no row has any more, so that the others keep their
// numbers. It also drops what git said of their folders.
func (s *sweep) blankContexts() {
	if !s.isChanged {
		return
	}
	all := s.contexts.Values()
	isUsed := make([]bool, len(all))
	for i := range s.facts.Events {
		isUsed[s.facts.Events[i].Context] = true
	}
	for i := range s.facts.Usage {
		isUsed[s.facts.Usage[i].Context] = true
	}
	for i := range s.facts.Tools {
		isUsed[s.facts.Tools[i].Context] = true
	}
	for i := range s.facts.Details {
		isUsed[s.facts.Details[i].Context] = true
	}

	contexts := make([]record.Context, len(all))
	end := 0
	hasRows := map[string]bool{}
	for id, context := range all {
		hasRows[context.Cwd] = hasRows[context.Cwd] || isUsed[id]
		if isUsed[id] {
			contexts[id] = context
			end = id + 1
		}
	}
	s.facts.Contexts = contexts[:end]
	s.facts.Checkouts = sliceutil.Filter(s.facts.Checkouts, func(checkout record.Checkout) bool {
		stillHasRows, hadRows := hasRows[checkout.Folder]
		isAbandoned := hadRows && !stillHasRows && !s.names.isKept(checkout.Folder)
		return !isAbandoned && !s.names.isGone(checkout.Folder)
	})
}
