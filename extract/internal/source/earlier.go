package source

import json "github.com/goccy/go-json"

// EarlierState loads what a Resumable parser saved at the last reading of this file, also when the
// file is now read from its start. It reports whether there was any.
func (s *Sink) EarlierState(state any) bool {
	var saved cursor
	return json.Unmarshal([]byte(s.result.File.Cursor), &saved) == nil && json.Unmarshal(saved.Parser, state) == nil
}

// ReadAgainNextRun has the file read from its start by the next run, even if it does not change. It is
// for a parser that waits for another file.
func (s *Sink) ReadAgainNextRun() { s.result.File.Companions++ }
