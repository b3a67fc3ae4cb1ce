package source

import json "github.com/goccy/go-json"

// EarlierState loads what a Resumable parser saved at the last reading of this file, also when the
// file is now read from its start. It reports whether there was any.
func (s *Sink) EarlierState(state any) bool {
	var saved cursor
	return json.Unmarshal([]byte(s.result.File.Cursor), &saved) == nil && json.Unmarshal(saved.Parser, state) == nil
}
