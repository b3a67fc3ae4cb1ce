package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v3"

	"astore/extract"
	"astore/extract/record"
)

// file is the optional config file.
type file struct {
	Store   string     `yaml:"store"`
	Host    string     `yaml:"host"`
	Zone    string     `yaml:"tz"`
	Idle    string     `yaml:"idle"`
	Titles  *bool      `yaml:"titles"`
	Roots   []string   `yaml:"roots"`
	Exclude exclusions `yaml:"exclude"`
	Prices  string     `yaml:"prices"`
	Sync    string     `yaml:"sync"`
	Outputs []string   `yaml:"outputs"`

	OwnHosts   []string    `yaml:"own_hosts"`
	TeamExport *teamExport `yaml:"team_export"`

	PriceOverrides []priceOverride `yaml:"price_overrides"`
	Groups         sets            `yaml:"groups"`
	People         sets            `yaml:"people"`
	Budgets        monthlyAmounts  `yaml:"budgets"`
	Plans          monthlyAmounts  `yaml:"plans"`
	Timesheet      billing         `yaml:"timesheet"`
}

// paths points to the settings that are paths.
func (c *file) paths() []*string {
	paths := []*string{&c.Store, &c.Prices, &c.Sync}
	if c.TeamExport != nil {
		paths = append(paths, &c.TeamExport.Out)
	}
	for _, list := range [][]string{c.Roots, c.Exclude} {
		for i := range list {
			paths = append(paths, &list[i])
		}
	}
	return paths
}

func readFile(flag string, home extract.Home) (c file, err error) {
	named := cmp.Or(flag, home.Var("ASTORE_CONFIG"))
	path := home.Expand(cmp.Or(named, filepath.Join(cmp.Or(home.Var("XDG_CONFIG_HOME"), home.Path(".config")), "astore", "config.yaml")))
	data, err := os.ReadFile(path)
	if named == "" && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
		return c, nil
	} else if err != nil {
		return c, fmt.Errorf("cannot read the config file: %w", err)
	}
	c, err = decodeFile(data)
	if err != nil {
		return c, wrongFile(path, err)
	}
	c.Groups.expandHome(home)
	// A relative path means the same under cron as at the prompt.
	for _, setting := range c.paths() {
		if *setting != "" && !record.IsAbsolute(*setting) && !strings.HasPrefix(*setting, "~") {
			*setting = filepath.Join(filepath.Dir(path), *setting)
		} else if filepath.IsAbs(*setting) || strings.HasPrefix(*setting, "~") { // Another system's path stays as written.
			*setting = home.Expand(*setting)
		}
	}
	for _, folder := range c.Exclude {
		if err := checkExclusion(folder); err != nil {
			return c, wrongFile(path, err)
		}
	}
	return c, nil
}

func wrongFile(path string, cause error) error {
	return invalid("the config file %s is wrong: %v", path, cause)
}

// decodeFile returns the settings as they are written.
func decodeFile(data []byte) (c file, err error) {
	if err := refusePasteMarks(string(data)); err != nil {
		return c, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&c); err != nil && !errors.Is(err, io.EOF) {
		return c, errors.New(plainReason(err))
	}
	if err := refuseMoreDocuments(decoder); err != nil {
		return c, errors.New(plainReason(err))
	}
	if slices.Contains(c.Roots, "") {
		return c, errors.New("roots cannot have an empty entry")
	}
	return c, nil
}

// refuseMoreDocuments fails if settings follow a "---" line, where they would have no effect.
func refuseMoreDocuments(decoder *yaml.Decoder) error {
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if document.Content[0].Tag != nullTag {
			return fmt.Errorf("line %d begins a second YAML document; remove the --- there", document.Line)
		}
	}
}

// plainReason returns an error of the YAML decoder on one line, without the names of Go types.
func plainReason(err error) string {
	reason := regexp.MustCompile(`yaml: |unmarshal errors:| in type config\.\w+`).ReplaceAllString(err.Error(), "")
	reason = regexp.MustCompile(`into \[\]\S+`).ReplaceAllString(reason, "into a list")
	reason = regexp.MustCompile(`into config\.\w+`).ReplaceAllString(reason, "into keys with values")
	return strings.Join(strings.Fields(reason), " ")
}
