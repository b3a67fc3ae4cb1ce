// Package prices reads price tables: the bundled one, a file in LiteLLM's format, and the updates that
// are kept beside a store. It returns them as a pricing.Table.
package prices

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/transform/pricing"
)

// bundledTable is written by `make prices`. Its first line describes it and credits its sources, and
// each other line is a pricing.Model.
//
//go:embed table.jsonl
var bundledTable string

// Bundled returns the table that is part of the program, without updates or overrides.
func Bundled() *pricing.Table {
	table := bundledOnce()
	return &table
}

var bundledOnce = sync.OnceValue(indexBundled)

func indexBundled() pricing.Table {
	firstLine, models, _ := strings.Cut(bundledTable, "\n")
	var header struct {
		Source string      `json:"source"`
		Date   record.Time `json:"date"`
	}
	mustDecode(firstLine, &header)
	lines := make(modelLines, strings.Count(models, "\n"))
	for line := range strings.Lines(models) {
		name, _, _ := strings.Cut(strings.TrimPrefix(line, `{"name":"`), `"`)
		lines[pricing.Key(name)] = line
	}
	return pricing.Table{
		Base:   pricing.List{Source: header.Source, Date: header.Date, Catalog: lines},
		Digest: record.NewKey("prices").WithString(bundledTable),
	}
}

// modelLines is a pricing.Catalog that decodes a model only when it is asked for. Every question
// loads the table, and few need more than a dozen of its models.
type modelLines map[string]string

func (m modelLines) Keys() []string { return slices.Sorted(maps.Keys(m)) }

func (m modelLines) Find(key string) pricing.Model {
	var model pricing.Model
	if line, isListed := m[key]; isListed {
		mustDecode(line, &model)
	}
	return model
}

// mustDecode decodes a line of the bundled table. A test decodes them all.
func mustDecode(line string, into any) {
	if err := json.Unmarshal([]byte(line), into); err != nil {
		panic(fmt.Errorf("the bundled price table is damaged: %w", err))
	}
}
