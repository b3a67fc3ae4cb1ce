package config

import (
	"slices"
	"strings"
)

// OutputKind is a part of what `run` writes, as the config file names it.
type OutputKind string

// The kinds of output.
const (
	Reports     OutputKind = "reports"
	GraphExport OutputKind = "graph-export"
	StoreExport OutputKind = "store-export"
)

var outputKinds = []string{string(Reports), string(GraphExport), string(StoreExport)}

// parseOutputs returns the kinds that are left out of a list. Without a list, none is.
func parseOutputs(listed []string) (skipped []OutputKind, err error) {
	if listed == nil {
		return nil, nil
	}
	for _, name := range listed {
		if !slices.Contains(outputKinds, name) {
			return nil, invalid("the config file is wrong: outputs cannot have %q; choose from %s", name, strings.Join(outputKinds, ", "))
		}
	}
	for _, name := range outputKinds {
		if !slices.Contains(listed, name) {
			skipped = append(skipped, OutputKind(name))
		}
	}
	return skipped, nil
}
