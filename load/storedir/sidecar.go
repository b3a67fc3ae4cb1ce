package storedir

import (
	"bytes"
	"fmt"
	"path/filepath"

	json "github.com/goccy/go-json"
)

// AppendSidecar adds records to a JSON Lines sidecar, one a line, in a single write. It changes no
// byte that was there, and takes its own back if the write fails.
func AppendSidecar[T any](lock *Lock, name string, records ...T) error {
	if len(records) == 0 {
		return nil
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		if err := encoder.Encode(record); err != nil {
			return err
		}
	}
	path := lock.Path(name)
	_, err := appendLines(path, lines.Bytes())
	if err == nil {
		err = SyncFile(path)
	}
	if err != nil {
		return fmt.Errorf("cannot append to %s: %w", path, Cause(err))
	}
	SyncDir(filepath.Dir(path))
	return nil
}
