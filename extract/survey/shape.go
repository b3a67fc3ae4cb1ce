package survey

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const (
	sampledBytes = 8 << 20
	sampledRows  = 200
	maxKeys      = 200
)

var (
	kindByExtension = map[string]string{
		".jsonl": "jsonl", ".json": "json", ".html": "html", ".md": "markdown", ".sqlite": "sqlite", ".db": "sqlite",
	}
	// envelopes are the objects whose keys a client chose. A model or a tool chooses those of the
	// others, and can put any text in them.
	envelopes = strings.Fields("message payload content usage cost info total_token_usage last_token_usage time model tokens cache path")
	fieldName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,47}$`)

	timeNames  = strings.Fields("timestamp ts createdAt created_at updatedAt updated_at last_updated created updated completed")
	cwdNames   = strings.Fields("cwd directory workspace_path worktree")
	titleNames = strings.Fields("title sessionTitle customTitle summary slug")
	modelNames = strings.Fields("model modelId modelID model_name")
)

func sampleFile(entry record.Entry, extension string) record.FileSample {
	sample := record.FileSample{Size: entry.Size, Kind: cmp.Or(kindByExtension[extension], "other")}
	head, hash, err := headAndHash(entry.Path)
	if err != nil {
		sample.Notes = []string{source.FaultOf(err).Message}
		return sample
	}
	sample.SHA256 = hash
	describeContent(&sample, head)
	return sample
}

func headAndHash(path string) (head []byte, hash string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	digest := sha256.New()
	if head, err = io.ReadAll(io.TeeReader(io.LimitReader(file, sampledBytes), digest)); err == nil {
		_, err = io.Copy(digest, file)
	}
	return head, hex.EncodeToString(digest.Sum(nil)), err
}

func describeContent(sample *record.FileSample, head []byte) {
	switch sample.Kind {
	case "json":
		sample.Parseable = addDocument(sample, head)
	case "jsonl":
		for line := range bytes.Lines(head) {
			if sample.Rows < sampledRows && addDocument(sample, line) {
				sample.Rows++
			}
		}
		sample.Parseable = sample.Rows > 0
		sample.Notes = append(sample.Notes, fmt.Sprintf("sampled %d JSONL rows", sample.Rows))
	}
	if sample.Size > sampledBytes {
		sample.Notes = append(sample.Notes, "only the first 8 MiB were looked at")
	}
	named := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(sample.Keys), func(key string) bool {
			return !slices.Contains(names, key[strings.LastIndexByte(key, '.')+1:])
		})
	}
	sample.TimeKeys, sample.CwdKeys, sample.TitleKeys, sample.ModelKeys = named(timeNames), named(cwdNames), named(titleNames), named(modelNames)
}

// addDocument adds the keys of a JSON document, if it is valid.
func addDocument(sample *record.FileSample, text []byte) bool {
	text, _ = jsonl.Trim(bytes.TrimSpace(text))
	var s jscan.Scanner
	s.Reset(text)
	keys := addKeys(slices.Clip(sample.Keys), &s, "")
	if len(text) == 0 || s.End() != nil {
		return false
	}
	sample.Keys = keys
	return true
}

func addKeys(keys []string, s *jscan.Scanner, prefix string) []string {
	if s.Peek() == '[' {
		for range s.Elements() {
			keys = addKeys(keys, s, prefix)
		}
		return keys
	}
	for name := range s.Fields() {
		if !fieldName.Match(name) || len(keys) >= maxKeys {
			continue
		}
		if key := prefix + string(name); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		if slices.Contains(envelopes, string(name)) {
			keys = addKeys(keys, s, prefix+string(name)+".")
		}
	}
	return keys
}
