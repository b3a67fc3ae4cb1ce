package config

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"astore/extract"
	"astore/transform/totals"
)

// sets are the groups or the people of the config file. They keep its order, since the first match wins.
type sets []totals.Set

func (s *sets) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: give each name a line such as `acme: [pattern, pattern]`, without a dash", node.Line)
	}
	for entry := range slices.Chunk(node.Content, 2) {
		line := entry[0].Line
		name := strings.TrimSpace(entry[0].Value)
		if name == "" {
			return fmt.Errorf("line %d: the name is empty", line)
		}
		if slices.ContainsFunc(*s, func(set totals.Set) bool { return strings.EqualFold(set.Name, name) }) {
			return fmt.Errorf("line %d: %s is named twice; put all its patterns in one list", line, name)
		}
		patterns := patternsOf(entry[1])
		if len(patterns) == 0 || slices.Contains(patterns, "") {
			return fmt.Errorf("line %d: %s needs a list of patterns, none of them empty", line, name)
		}
		*s = append(*s, totals.Set{Name: name, Patterns: patterns})
	}
	return nil
}

// patternsOf reads a list, or one pattern by itself. An entry that is no text becomes an empty pattern.
func patternsOf(node *yaml.Node) (patterns []string) {
	if node.Alias != nil {
		node = node.Alias
	}
	if node.Kind != yaml.SequenceNode {
		return []string{strings.TrimSpace(node.Value)}
	}
	for _, entry := range node.Content {
		patterns = append(patterns, patternsOf(entry)...)
	}
	return patterns
}

// expandHome replaces the ~ that a pattern begins with. A pattern such as acme/* may be a project's
// key, so it is never taken as a relative path.
func (s sets) expandHome(home extract.Home) {
	for _, set := range s {
		for i, pattern := range set.Patterns {
			if strings.HasPrefix(pattern, "~") {
				set.Patterns[i] = home.Expand(pattern)
			}
		}
	}
}
