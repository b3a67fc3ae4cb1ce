package quality

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"astore/load"
	"astore/load/compat"
	"astore/reports/render"
)

// WriteRawManifest writes the list of what the store was made from, as JSON and as Markdown.
func WriteRawManifest(edition *load.Edition, files load.Files) error {
	manifest := compat.NewManifest(edition)
	return errors.Join(
		files("raw-source-manifest.json", manifest.WriteJSON),
		files("raw-source-manifest.md", func(w io.Writer) error { return writeManifestMarkdown(w, manifest) }))
}

func writeManifestMarkdown(to io.Writer, manifest *compat.Manifest) error {
	byStatus, byProvider := map[string]int{}, map[string]int{}
	for _, entry := range manifest.Entries {
		byStatus[entry.Status]++
		byProvider[cmp.Or(entry.Provider, "(none)")]++
	}
	w := bufio.NewWriter(to)
	fmt.Fprintf(w, "# Raw source manifest\n\nGenerated: %s\n\n## Counts\n\nBy status: %s\n\nBy provider: %s\n\n"+
		"## Imported/session artifacts\n\n| Status | Provider | Kind | Path | Size | SHA-256 |\n| --- | --- | --- | --- | ---: | --- |\n",
		manifest.GeneratedAt, manifestCounts(byStatus), manifestCounts(byProvider))
	for _, entry := range manifest.Entries {
		if entry.Status == compat.SourceRoot {
			continue
		}
		size := ""
		if entry.Size != nil {
			size = strconv.FormatInt(*entry.Size, 10)
		}
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s |\n", entry.Status, render.MarkdownText(entry.Provider), entry.Kind, render.MarkdownText(entry.Path), size, entry.SHA256)
	}
	return w.Flush()
}

func manifestCounts(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(render.MarkdownText(name), ": ", counts[name]))
	}
	return strings.Join(parts, ", ")
}
