package pipeline

import (
	"os"
	"time"

	"astore/load/encode"
	"astore/load/storedir"
	"astore/pipeline/config"
	"astore/reports/statusline"
	"astore/transform/ledger"
)

// updateMarker is an empty file whose time is that of the status line's last try to update its summary.
const updateMarker = ".statusline-update"

// ClaimSummaryUpdate reports whether the last try is longer ago than every, and notes a new one if so.
// It takes no lock: two callers may both be told to, and the store's lock then stops one of them.
func ClaimSummaryUpdate(dir storedir.Dir, every time.Duration) bool {
	if info, err := os.Stat(dir.Path(updateMarker)); err == nil && time.Since(info.ModTime()).Abs() < every {
		return false
	}
	// Writing nothing sets the time. Where that fails, an update would too.
	return os.MkdirAll(string(dir), 0o700) == nil && os.WriteFile(dir.Path(updateMarker), nil, 0o600) == nil
}

// WriteSummary writes the status line's summary. Unlike the output of a run, it reads only the rows that it needs.
func WriteSummary(lock *storedir.Lock, settings *config.Settings, from *Snapshot) error {
	summary, err := Ask(from, 0, func(source ledger.Source) (*statusline.Summary, error) {
		return statusline.NewSummary(source, settings.Query(), time.Now()), nil
	})
	if err != nil {
		return err
	}
	return lock.WriteFile(lock.Path(statusline.SummaryFile), encode.JSON(summary))
}
