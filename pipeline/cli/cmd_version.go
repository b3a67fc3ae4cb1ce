package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/pflag"

	"astore/load/encode"
	"astore/load/schema"
	"astore/pipeline"
)

var versionCommand = &command{
	name: "version", aliases: []string{"-V", "--version"}, group: groupOther, withoutStore: true,
	summary:  "Print the version and the commit",
	examples: []string{"astore version", "astore version --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &versionAction{}
		flags.BoolVar(&a.json, "json", false, "print JSON")
		return a
	},
}

type versionAction struct {
	anyValues
	json bool
}

type versionReport struct {
	Version       string          `json:"version"`
	Commit        encode.Nullable `json:"commit"`
	SchemaVersion int32           `json:"schemaVersion"`
}

func (a *versionAction) run(in *invocation) error {
	commit := pipeline.BuiltFrom()
	if a.json {
		report := versionReport{Version: pipeline.Version, Commit: encode.Nullable(commit), SchemaVersion: schema.Current.Version()}
		return encode.JSON(report)(in.Stdout)
	}
	_, err := fmt.Fprintln(in.Stdout, programVersion())
	return err
}

// programVersion is one word, so that scripts can take it as a semantic version.
func programVersion() string { return pipeline.Version + "+" + cmp.Or(pipeline.BuiltFrom(), "unknown") }
