package quality

import (
	"cmp"
	"fmt"
	"strconv"

	"astore/load/compat"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
)

// WriteRawManifest writes the list of what the store was made from, as JSON and as Markdown.
func WriteRawManifest(in *output.Inputs, files output.Files) error {
	manifest := compat.NewManifest(in)
	if err := files("raw-source-manifest.json", manifest.WriteJSON); err != nil {
		return err
	}
	return files("raw-source-manifest.md", encode.Text(manifestMarkdown(manifest)))
}

func manifestMarkdown(manifest *compat.Manifest) string {
	type entry = *compat.ManifestEntry
	var artifacts []entry
	byStatus := map[string]int{}
	byProvider := map[string]int{}
	for _, e := range manifest.Entries {
		byStatus[e.Status]++
		byProvider[cmp.Or(e.Provider, "(none)")]++
		if e.Status != compat.SourceRoot {
			artifacts = append(artifacts, e)
		}
	}
	doc := render.NewDocument("Raw source manifest")
	doc.Paragraph(fmt.Sprint("Generated: ", manifest.GeneratedAt))
	doc.Heading(2, "Counts")
	doc.Paragraph("By status: " + render.CountsByName(byStatus))
	doc.Paragraph("By provider: " + render.CountsByName(byProvider))
	doc.Section("Imported/session artifacts", render.NewTable(artifacts,
		render.TextColumn("Status", "", func(e entry) string { return e.Status }),
		render.TextColumn("Provider", "", func(e entry) string { return e.Provider }),
		render.TextColumn("Kind", "", func(e entry) string { return e.Kind }).AsMarkdown(),
		render.TextColumn("Path", "", func(e entry) string { return e.Path }),
		render.NumberColumn("Size", "", func(e entry) render.Cell {
			if e.Size == nil {
				return render.Cell{}
			}
			return render.TextCell(strconv.FormatInt(*e.Size, 10))
		}),
		render.TextColumn("SHA-256", "", func(e entry) string { return e.SHA256 }),
	))
	return doc.String()
}
