package config

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"astore/extract"
	"astore/transform/partial"
	"astore/transform/totals"
)

// TeamExport is the partial export that each run writes.
type TeamExport struct {
	Dir       string
	Selection partial.Selection
}

// teamExport is the config file's team_export.
type teamExport struct {
	Out      string   `yaml:"out"`
	Projects patterns `yaml:"projects"`
	NoPaths  bool     `yaml:"no_paths"`
}

// patterns are a list, or one pattern by itself.
type patterns []string

func (p *patterns) UnmarshalYAML(node *yaml.Node) error {
	*p = patternsOf(node)
	return nil
}

// resolve returns nil if the config file has no team_export. Its path must be absolute already.
func (t *teamExport) resolve(home extract.Home, sync string) (*TeamExport, error) {
	if t == nil {
		return nil, nil
	}
	// A list that was left empty by mistake must not share everything.
	if t.Out == "" || len(t.Projects) == 0 || slices.Contains(t.Projects, "") {
		return nil, errors.New(`team_export needs a folder as out, and patterns as projects; ["*"] chooses all`)
	}
	if t.Out == sync {
		return nil, errors.New("team_export and sync need a folder each, since sync writes everything")
	}
	sets{totals.Set{Patterns: t.Projects}}.expandHome(home)
	return &TeamExport{Dir: t.Out, Selection: partial.Selection{Projects: t.Projects, NoPaths: t.NoPaths}}, nil
}
