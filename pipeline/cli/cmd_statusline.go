package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/extract/statusinput"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/pipeline/config"
	"astore/reports/render"
	"astore/reports/statusline"
)

const statusLineSetting = `"statusLine": {"type": "command", "command": "astore statusline", "refreshInterval": 30}`

var statuslineCommand = &command{
	// It resolves its settings by itself, so that a wrong one does not blank the line.
	name: "statusline", group: groupStart, withoutStore: true,
	summary: "Print session, day, block and context for Claude Code's status line",
	details: "Put this in ~/.claude/settings.json:\n\n  " + statusLineSetting + "\n\n" +
		"It reads the client's JSON on standard input and a small summary beside the store, and never waits.\n" +
		"When the summary is due, it starts `astore statusline --update` in the background.",
	examples: []string{"astore statusline", "astore statusline --every 2m", "astore statusline --update"},
	setup: func(flags *pflag.FlagSet) action {
		a := &statuslineAction{}
		flags.StringVar(&a.everyText, "every", "30s", "update the summary at most once in this `TIME`")
		flags.BoolVar(&a.noRefresh, "no-refresh", false, "start no update; leave the summary to scheduled runs")
		flags.BoolVar(&a.update, "update", false, "only update the store and the summary, unless another astore is writing")
		flags.BoolVar(&a.json, "json", false, "print JSON")
		offer(flags, "every", "30s", "2m", "10m")
		a.settings = config.DeclareFlags(flags)
		return a
	},
}

type statuslineAction struct {
	everyText               string
	every                   time.Duration
	noRefresh, update, json bool
	settings                *config.Flags
	// settingsError is why there are no settings.
	settingsError error
}

func (a *statuslineAction) validate(in *invocation) (err error) {
	a.every, err = config.ParseLength("--every", a.everyText)
	if err != nil {
		return err
	}
	if a.update && a.noRefresh {
		return usageError("give --update or --no-refresh, not both")
	}
	settings, err := a.settings.Resolve(in.Env)
	if err == nil {
		in.settings = settings
		return nil
	}
	if a.update {
		return err
	}
	a.settingsError = err
	return nil
}

func (a *statuslineAction) run(in *invocation) error {
	if a.update {
		return updateSummary(in)
	}
	if a.settingsError != nil {
		in.alert("astore: %v", a.settingsError)
		line := statusline.New(readStatusInput(in), nil, record.TimeOf(time.Now()))
		line.Problem = "a setting is wrong; see `astore statusline --update`"
		return a.show(in, line)
	}
	switch {
	case a.noRefresh:
	case isTyped(in):
		// A person who tries the command can wait, and wants the figures now.
		if err := updateSummary(in); err != nil {
			return err
		}
		in.warn("To see this line in Claude Code, put in ~/.claude/settings.json:")
		in.warn("  %s", statusLineSetting)
	case isOwnProcess(in) && pipeline.ClaimSummaryUpdate(in.settings.Dir, a.every):
		startUpdate(in)
	}
	input := readStatusInput(in)
	return a.show(in, statusline.New(input, statusline.ReadSummary(in.settings.Dir), record.TimeOf(time.Now())))
}

func (a *statuslineAction) show(in *invocation, line *statusline.Line) error {
	if a.json {
		return render.WriteJSON(in.Stdout, line)
	}
	_, err := fmt.Fprintln(in.Stdout, line)
	return err
}

// isTyped reports whether a person at a terminal, and not the client, called the command.
func isTyped(in *invocation) bool {
	file, isFile := in.Stdin.(*os.File)
	return isFile && isTerminal(file)
}

// isOwnProcess is false when another program calls Run, so that the executable is not astore.
func isOwnProcess(in *invocation) bool { return in.Stdin == os.Stdin }

// readStatusInput returns an empty input if none comes at once.
func readStatusInput(in *invocation) statusinput.Input {
	const patience = time.Second
	if in.Stdin == nil || isTyped(in) {
		return statusinput.Input{}
	}
	read := make(chan statusinput.Input, 1)
	go func() { read <- statusinput.Read(in.Stdin) }()
	select {
	case input := <-read:
		return input
	case <-time.After(patience):
		return statusinput.Input{}
	}
}

// startUpdate starts this command with --update, and does not wait for it. The child shares no stream
// with the client, which would wait for that to close, and outlives a redraw that the client cancels.
// If it cannot start, the line says in time that its totals are old.
func startUpdate(in *invocation) {
	program, err := os.Executable()
	if err != nil {
		return
	}
	child := exec.Command(program, append([]string{"statusline", "--update"}, settingArguments(in)...)...)
	child.SysProcAttr = detached()
	if child.Start() == nil {
		_ = child.Process.Release()
	}
}

// updateSummary brings the store and the summary up to date. It never queues behind a run.
func updateSummary(in *invocation) error {
	lock, err := in.settings.Dir.Lock(in.ctx, false)
	if errors.Is(err, storedir.ErrBusy) {
		in.warn("Another astore is writing the store, so the summary stays as it is.")
		return nil
	}
	if err != nil {
		return err
	}
	defer lock.Unlock()
	if err := refuseUpgrade(in); err != nil {
		return err
	}
	result, err := refresh(in, lock, pipeline.Options{KeepViews: true})
	if err != nil {
		return err
	}
	defer result.Close()
	return pipeline.WriteSummary(lock, in.settings, result.Snapshot)
}

// refuseUpgrade fails for the store of an earlier release. An upgrade cannot be undone and may have
// something to tell, so it must not happen in the background.
func refuseUpgrade(in *invocation) error {
	stored, err := pipeline.Open(in.settings.Dir)
	if err != nil {
		return err
	}
	defer stored.Close()
	if stored.Exists() && !stored.IsReadable() {
		return errors.New("the store is of an earlier release; `astore run` upgrades it")
	}
	return nil
}
