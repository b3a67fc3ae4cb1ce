package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/load"
)

const version = "0.2.0"

// commit is set by the Makefile, through the linker.
var commit string

var versionCommand = &command{
	name: "version", aliases: []string{"-V", "--version"}, group: groupOther, withoutStore: true,
	summary:  "Print the version and the commit",
	examples: []string{"astore version", "astore version --json"},
	setup: func(flags *pflag.FlagSet) action {
		asJSON := flags.Bool("json", false, "print JSON")
		return func(a *app, _ []string) error {
			if *asJSON {
				return load.JSON(struct {
					Version       string        `json:"version"`
					Commit        load.Nullable `json:"commit"`
					SchemaVersion int32         `json:"schemaVersion"`
				}{version, load.Nullable(builtFrom()), load.SchemaVersion()})(a.stdout)
			}
			// One word, so that scripts can take it as a semantic version.
			_, err := fmt.Fprintln(a.stdout, version+"+"+cmp.Or(builtFrom(), "unknown"))
			return err
		}
	},
}

func builtFrom() string {
	if info, ok := debug.ReadBuildInfo(); ok && commit == "" {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value[:min(len(setting.Value), 12)]
			}
		}
	}
	return commit
}

// programStamp stands for this build. Another build may derive differently, so the first time that
// it meets a store it derives the ledger again.
func programStamp() string {
	stamp := record.NewKey(version).WithString(builtFrom())
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			stamp = stamp.WithInt(info.Size())
		}
	}
	return strconv.FormatUint(uint64(stamp), 16)
}
