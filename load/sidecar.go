package load

import (
	"bytes"
	"errors"
	"fmt"
	"os"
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
	if err := appendLines(lock.Path(name), lines.Bytes()); err != nil {
		return fmt.Errorf("cannot append to %s: %w", lock.Path(name), cause(err))
	}
	return nil
}

func appendLines(path string, lines []byte) (err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, fileMode)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// An editor may have left the last line without its end.
	if endsMidLine(file, info.Size()) {
		lines = append([]byte("\n"), lines...)
	}
	if _, err := file.Write(lines); err != nil {
		return errors.Join(err, os.Truncate(path, info.Size()))
	}
	syncDir(filepath.Dir(path))
	return file.Sync()
}
