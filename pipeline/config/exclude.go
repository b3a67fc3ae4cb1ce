package config

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"astore/extract"
)

const nullTag = "!!null"

// exclusions are the folders that stay out of the store. An entry that excluded nothing would let
// private work in without a word, so one that astore does not understand is refused.
type exclusions []string

// UnmarshalYAML refuses an empty entry and a bare ~, both of which YAML reads as null and drops,
// and a ~ that is followed by a user's name.
func (e *exclusions) UnmarshalYAML(list *yaml.Node) error {
	if err := list.Decode((*[]string)(e)); err != nil {
		return err
	}
	for _, entry := range list.Content {
		if entry.Tag == nullTag || entry.Value == "" {
			return fmt.Errorf(`line %d: exclude has an empty entry; for the home folder write "~" with the quotes`, entry.Line)
		}
		if strings.HasPrefix(entry.Value, "~") && entry.Value != "~" && !strings.HasPrefix(entry.Value, "~/") {
			return fmt.Errorf("line %d: exclude does not expand %s; write the path, or begin it with ~/", entry.Line, entry.Value)
		}
	}
	return nil
}

var (
	variablePattern = regexp.MustCompile(`\$[\w{(]|%\w+%`)
	globPattern     = regexp.MustCompile(`[*?]|\[.*\]|\{.*,.*\}`)
)

// checkExclusion refuses what only a shell would expand, unless a folder has that very name.
func checkExclusion(folder string) error {
	plain := strings.TrimPrefix(folder, `\\?\`)
	switch {
	case extract.Exists(folder):
		return nil
	case variablePattern.MatchString(plain):
		return fmt.Errorf("exclude does not expand the variable in %s; write the path, or begin it with ~/", folder)
	case globPattern.MatchString(plain):
		return fmt.Errorf("exclude does not take a pattern such as %s; name a folder, and all below it is excluded", folder)
	}
	return nil
}
