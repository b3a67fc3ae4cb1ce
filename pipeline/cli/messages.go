package cli

import (
	"cmp"
	"fmt"
	"strings"

	"astore/extract"
	"astore/load/parquet"
	"astore/reports/render"
)

// explainEmpty says where astore looked, when it found no session at all.
func explainEmpty(in *invocation, scan *extract.Scan) {
	in.warn("No sessions were found. astore looked in:")
	for _, root := range scan.Roots {
		if !root.HoldsSessions {
			continue
		}
		what := cmp.Or(strings.Join(root.Providers, ", "), string(root.Kind))
		if !root.Exists {
			what += ", missing"
		}
		in.warn("  %s (%s)", root.Path, what)
	}
	in.warn("Add a folder with --root, or see what astore does with `astore demo`.")
}

// sayWritten names a few files, or says how many there were.
func sayWritten(in *invocation, paths []string) {
	const maxNamed = 8
	switch {
	case len(paths) == 0:
		in.say("The outputs in %s are up to date.", in.settings.Dir)
	case len(paths) > maxNamed:
		in.say("Wrote %s in %s", render.Plural(len(paths), "file"), in.settings.Dir)
	default:
		for _, path := range paths {
			in.say("Wrote %s", path)
		}
	}
}

func sayImported(in *invocation, imported *parquet.Pending) {
	if imported.HasOwn() {
		in.say("Merged this machine's own export, which may have had more than the store.")
	}
	if hosts := imported.OtherHosts(); len(hosts) > 0 {
		in.say("Imported %s.", strings.Join(hosts, ", "))
	}
}

func sayExported(in *invocation, exported parquet.Summary, dir string) {
	in.say("Exported host %s to %s: wrote %d of %s (%s in all).",
		exported.Host, dir, exported.Written, render.Plural(exported.Files, "file"), render.Bytes(exported.Bytes))
	warnUnmatched(in, exported.Unmatched)
}

func warnUnmatched(in *invocation, patterns []string) {
	for _, pattern := range patterns {
		in.warn("The pattern %q matches no work of this host; `astore projects` lists the keys and folders.", pattern)
	}
}

const strictUsage = "exit with 4 if there are problems"

// checkProblems warns of problems, or fails for them under --strict.
func checkProblems(in *invocation, count int64, strict bool) error {
	if count == 0 {
		return nil
	}
	message := fmt.Errorf("%s found; `astore problems` lists each with its cause", render.Plural(count, "problem"))
	if strict {
		return withExitCode(ExitProblems, message)
	}
	in.warn("%v.", message)
	return nil
}
