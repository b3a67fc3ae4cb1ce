package opencode

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
)

// storageDir is the top of the tree, for session/PROJECT/ID.json or session/ID.json. Else it is "".
func storageDir(path string) string {
	for _, dir := range []string{filepath.Dir(path), filepath.Dir(filepath.Dir(path))} {
		if filepath.Base(dir) == "session" {
			return filepath.Dir(dir)
		}
	}
	return ""
}

// idOf is the id that names a file, without what a sync tool may have added to it.
func idOf(path string) string {
	name := filepath.Base(path)
	if end := strings.IndexAny(name, ". "); end > 0 {
		return name[:end]
	}
	return name
}

func messageDir(path string) string { return filepath.Join(storageDir(path), "message", idOf(path)) }

// jsonFiles lists the documents of a folder in name order. A missing folder has none.
func jsonFiles(dir string) (paths []string, err error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if source.IsJSON(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// readTree reads the messages even when the session's own file is damaged.
func readTree(sink *source.Sink) error {
	s := session{id: idOf(sink.Path)}
	err := sink.ReadDocument(func(document *source.Document) { document.Scan(s.scan) })
	if err != nil {
		return err
	}
	list := func(dir string) []string {
		paths, err := jsonFiles(dir)
		if err != nil {
			sink.Report(dir, err)
		}
		return paths
	}
	for _, path := range list(messageDir(sink.Path)) {
		m := &message{id: idOf(path)}
		isValid := sink.ScanCompanion(path, func(scanner *jscan.Scanner) {
			sink.ReportAnomaliesOf(path, m.scanText(scanner.Value()))
		})
		if !isValid {
			continue
		}
		for _, path := range list(filepath.Join(storageDir(sink.Path), "part", m.id)) {
			var p part
			if sink.ScanCompanion(path, p.scan) {
				m.add(&p)
			}
		}
		s.messages = append(s.messages, m)
	}
	if s.created != 0 || len(s.messages) > 0 {
		s.record(sink, openCode)
	}
	return nil
}

func (s *session) scan(scanner *jscan.Scanner) {
	for key := range scanner.Fields() {
		switch string(key) {
		case "id":
			s.id = cmp.Or(scanner.Name(), s.id)
		case "parentID":
			s.parent = scanner.Name()
		case "directory":
			s.cwd = scanner.Path()
		case "title":
			s.title = scanner.Name()
		case "version":
			s.version = scanner.Name()
		case "time":
			scanner.Within("created", func() { s.created = scanner.Time() })
		}
	}
}
