package cli

import (
	"io"
	"strings"

	"github.com/spf13/pflag"

	"astore/pipeline/config"
	"astore/pipeline/schedule"
)

var scheduleCommand = &command{
	name: "schedule", group: groupStart, arguments: "[" + strings.Join(schedule.Schedulers, "|") + "]", maxArgs: 1,
	summary: "Print a cron line, systemd user timer or launchd job that calls `astore run`",
	details: "It has absolute paths, and the settings, variables and time zone that are in force now.\n" +
		"Nothing is installed. The default is launchd on macOS, and cron elsewhere.",
	examples: []string{
		"(crontab -l; astore schedule cron) | crontab -",
		"astore schedule systemd --every 15m",
		"astore schedule launchd > " + schedule.LaunchdPath,
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &scheduleAction{}
		flags.StringVar(&a.every, "every", "1h", "the `TIME` between runs, such as 15m, 6h or 1d")
		offer(flags, "every", "15m", "1h", "6h", "1d")
		return a
	},
}

type scheduleAction struct {
	every, scheduler string
	job              schedule.Job
}

func (a *scheduleAction) validate(in *invocation) error {
	a.scheduler = schedule.DefaultScheduler()
	if len(in.args) > 0 {
		a.scheduler = in.args[0]
	}
	if err := choose("the scheduler", schedule.Schedulers, a.scheduler); err != nil {
		return err
	}
	every, err := config.ParseLength("--every", a.every)
	if err != nil {
		return err
	}
	a.job, err = schedule.NewJob(in.settings.Own, append([]string{"run", "--quiet"}, settingArguments(in)...), every)
	if err != nil {
		return err
	}
	if err := a.job.Check(); err != nil {
		return withExitCode(ExitUsage, err)
	}
	return nil
}

func (a *scheduleAction) run(in *invocation) error {
	text, err := a.job.Text(a.scheduler)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(in.Stdout, text); err != nil || !isTerminal(in.Stdout) {
		return err
	}
	in.warn("")
	for _, line := range schedule.Advice(a.scheduler) {
		in.warn("%s", line)
	}
	in.warn("`astore status --check` fails if the runs stop succeeding.")
	return nil
}

// settingArguments repeats the settings of the command line, with absolute paths. Other settings stay where
// they were given, so that a later change to the config file still applies.
func settingArguments(in *invocation) (args []string) {
	in.flags.Visit(func(flag *pflag.Flag) {
		if flag.Name == "every" || flag.Name == "quiet" {
			return
		}
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			if takesPath(flag) && value != "" {
				value = in.path(value)
			}
			args = append(args, "--"+flag.Name+"="+value)
		}
	})
	return args
}
