// Package pipeline is the command line: it reads the settings and runs the stages in order.
package pipeline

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

	"astore/reports"
)

// Exit codes.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitRefused
	exitProblems
)

// exitError is an error with another exit code than exitFailed.
type exitError struct {
	code int
	error
}

func usageError(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// process is all that a command takes from its surroundings.
type process struct {
	stdout, stderr io.Writer
	env            map[string]string
}

// Main runs astore as this process, and gives its exit code.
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
	return process{os.Stdout, os.Stderr, env}.run(ctx, os.Args[1:])
}

func (p process) run(ctx context.Context, args []string) int {
	err := p.dispatch(ctx, args)
	if err == nil {
		return exitDone
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted; the store and each output are whole")
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	fmt.Fprintln(p.stderr, "astore:", reports.TerminalText(first))
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	return exitFailed
}
