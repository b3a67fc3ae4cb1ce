// Package survey looks at files for the forensic commands: their times, Pi's buckets, and the
// shape of an archive. Nothing that it finds is stored.
package survey

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"astore/extract/internal/birthtime"
	"astore/extract/record"
)

var nameStamp = regexp.MustCompile(`(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d)-(\d{3}Z)`)

// NameTimes reads the times in a session file's name.
func NameTimes(path string) (times record.FileTimes) {
	last := func(text string) (time record.Time) {
		for _, stamp := range nameStamp.FindAllStringSubmatch(text, -1) {
			time, _ = record.ParseTime([]byte(stamp[1] + ":" + stamp[2] + ":" + stamp[3] + "." + stamp[4]))
		}
		return time
	}
	_, suffix, _ := strings.Cut(filepath.Base(path), "_relocated_")
	return record.FileTimes{Named: last(filepath.Base(path)), Copied: last(suffix)}
}

// Times adds what the file system knows to NameTimes.
func Times(path string) record.FileTimes {
	times := NameTimes(path)
	if info, err := os.Stat(path); err == nil {
		times.Exists, times.Modified = true, record.TimeOf(info.ModTime())
		times.Born, times.Changed = birthtime.BornAndChanged(path)
	}
	return times
}
