package source

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/klauspost/compress/gzip"
)

func TestAPackedDocumentIsMeasuredBeforeItIsHeld(t *testing.T) {
	const size = 8 << 20
	var packed bytes.Buffer
	writer, path := gzip.NewWriter(&packed), filepath.Join(t.TempDir(), "session.json.gz")
	_, err := writer.Write(make([]byte, size))
	if err := errors.Join(err, writer.Close(), os.WriteFile(path, packed.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		limit, length, memory int64
		err                   error
	}{{size, size, size * 5 / 4, nil}, {size - 1, 0, size / 4, errDocument}} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		data, err := new(Worker).readAll(path, c.limit, false)
		runtime.ReadMemStats(&after)
		if taken := int64(after.TotalAlloc - before.TotalAlloc); !errors.Is(err, c.err) || int64(len(data)) != c.length || taken > c.memory {
			t.Errorf("with a limit of %d: %d bytes in %d of memory, and %v", c.limit, len(data), taken, err)
		}
	}
}
