// Package cli is the command line. It takes arguments and an environment, validates them, runs one
// command, prints its answer and returns the exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	_ "time/tzdata" // --tz must work on machines without a zone database.

	"astore/pipeline/config"
	"astore/reports/render"
)

// Exit codes.
const (
	ExitDone = iota
	ExitFailed
	ExitUsage
	ExitRefused
	ExitProblems
	ExitOverBudget
)

// exitError is an error with another exit code than ExitFailed.
type exitError struct {
	code int
	error
}

func withExitCode(code int, err error) error { return exitError{code: code, error: err} }

func usageError(format string, args ...any) error {
	return withExitCode(ExitUsage, fmt.Errorf(format, args...))
}

// Process is all that a command takes from its surroundings.
type Process struct {
	// Stdin may be nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Env            map[string]string
}

// Main runs astore as this process, and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once, which is just as safe.
	context.AfterFunc(ctx, stop)
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return Run(ctx, Process{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Env: env}, os.Args[1:])
}

// Run runs one command line, and returns its exit code.
func Run(ctx context.Context, process Process, args []string) int {
	err := dispatch(ctx, process, args)
	if err == nil {
		return ExitDone
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted; the store and each output are whole")
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	fmt.Fprintln(process.Stderr, "astore:", render.TerminalText(first))
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if _, ok := errors.AsType[config.InvalidError](err); ok {
		return ExitUsage
	}
	return ExitFailed
}
