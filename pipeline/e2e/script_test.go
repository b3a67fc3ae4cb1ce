package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"astore/fixtures"
	"astore/pipeline/cli"
)

func TestMain(m *testing.M) {
	program := func() { os.Exit(cli.Main()) }
	testscript.Main(m, map[string]func(){"astore": program, "agent-session-store": program})
}

// TestScripts runs each script in a folder of its own, which is also its home. testscript passes
// on none of the user's variables.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"), RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("TZ", "UTC")
			env.Setenv("ASTORE_HOST", "testbox")
			env.Setenv("STORE", filepath.Join(env.WorkDir, ".pi", "agent", "session-store"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": scriptExits, "expand": scriptExpand, "append": scriptAppend},
	})
}

// exits CODE PROGRAM ARGS... runs a program that must end with that exit code.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// expand FILE... replaces $WORK and other variables in files.
func scriptExpand(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(os.Expand(ts.ReadFile(name), ts.Getenv)), 0o600))
	}
}

// append FROM TO adds one file to the end of another.
func scriptAppend(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(fixtures.AppendFile(ts.MkAbs(args[1]), []byte(ts.ReadFile(args[0]))))
}
