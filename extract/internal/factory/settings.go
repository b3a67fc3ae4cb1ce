package factory

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const settingsSuffix = ".settings.json"

func stem(path string) string { return strings.TrimSuffix(source.Unpacked(path), ".jsonl") }

func settingsPath(path string) string { return stem(path) + settingsSuffix }

// settings is what the file beside a transcript says.
type settings struct {
	model, effort []byte
	total         record.UsageAmounts
	// children are the sub-agents of which this is the only record.
	children []child
}

type child struct {
	id    string
	total record.UsageAmounts
}

func readSettings(sink *source.Sink) *settings {
	var read settings
	path := settingsPath(sink.Path)
	isValid := sink.ScanCompanion(path, func(s *jscan.Scanner) {
		for key := range s.Fields() {
			switch string(key) {
			case "model":
				read.model = s.Bytes()
			case "reasoningEffort":
				read.effort = s.Bytes()
			case "tokenUsage":
				read.total = scanTotal(s)
			case "childInclusiveTokenUsageBySessionId":
				for id := range s.Fields() {
					read.children = append(read.children, child{id: string(id), total: scanTotal(s)})
				}
			}
		}
		sink.ReportAnomaliesOf(path, s)
	})
	if !isValid {
		return &settings{}
	}
	if len(read.children) > 0 {
		folders := sessionFolders(filepath.Dir(path))
		read.children = slices.DeleteFunc(read.children, func(c child) bool { return len(findSettings(folders, c.id)) > 0 })
	}
	return &read
}

// sessionFolders lists a session's folder and those beside it: a sub-agent may work elsewhere.
func sessionFolders(own string) []string {
	folders := []string{own}
	top := own
	if filepath.Base(own) != "sessions" {
		top = filepath.Dir(own)
	}
	entries, _ := os.ReadDir(top)
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(top, entry.Name()))
		}
	}
	return append(folders, top)
}

// findSettings lists the settings files of a session, of which there can be one in each folder.
func findSettings(folders []string, id string) []string {
	var paths []string
	for _, folder := range folders {
		path := filepath.Join(folder, filepath.Base(id)+settingsSuffix)
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// scanTotal takes thinkingTokens to be a part of outputTokens.
func scanTotal(s *jscan.Scanner) record.UsageAmounts {
	total := record.UsageAmounts{WholeSession: true}
	for key := range s.Fields() {
		switch string(key) {
		case "inputTokens":
			total.Input = s.Count()
		case "outputTokens":
			total.Output = s.Count()
		case "thinkingTokens":
			total.Reasoning = s.Count()
		case "cacheReadTokens":
			total.CacheRead = s.Count()
		case "cacheCreationTokens":
			total.CacheWrite = s.Count()
		}
	}
	return total
}
