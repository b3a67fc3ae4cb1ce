package pipeline

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/reports"
)

const (
	schedulers   = "cron|systemd|systemd-service|systemd-timer|launchd"
	launchdLabel = "local.astore"
	systemdDir   = "~/.config/systemd/user"
	launchdPath  = "~/Library/LaunchAgents/" + launchdLabel + ".plist"
)

var scheduleCommand = &command{
	name: "schedule", group: groupStart, arguments: "[" + schedulers + "]", maxArgs: 1,
	summary: "Print a cron line, systemd user timer or launchd job that calls `astore run`",
	details: "It has absolute paths, and the settings, variables and time zone that are in force now.\n" +
		"Nothing is installed. The default is launchd on macOS, and cron elsewhere.",
	examples: []string{
		"(crontab -l; astore schedule cron) | crontab -",
		"astore schedule systemd --every 15m",
		"astore schedule launchd > " + launchdPath,
	},
	setup: func(flags *pflag.FlagSet) action {
		every := flags.String("every", "1h", "the `TIME` between runs, such as 15m, 6h or 1d")
		offer(flags, "every", "15m", "1h", "6h", "1d")
		return func(a *app, args []string) error {
			scheduler := "cron"
			if len(args) > 0 {
				scheduler = args[0]
			} else if runtime.GOOS == "darwin" {
				scheduler = "launchd"
			}
			if err := choose("the scheduler", scheduler, strings.Split(schedulers, "|")); err != nil {
				return err
			}
			job, err := a.job(flags, *every)
			if err != nil {
				return err
			}
			return a.printJob(job, scheduler)
		}
	},
}

func (a *app) printJob(job reports.Job, scheduler string) (err error) {
	var text string
	advice := []string{"Save both units in " + systemdDir + "; `astore schedule systemd-service` and `systemd-timer` print one each.",
		"Then: systemctl --user daemon-reload && systemctl --user enable --now astore.timer"}
	switch scheduler {
	case "cron":
		text, err = job.Cron()
		advice = []string{"Add this line with `crontab -e`."}
	case "launchd":
		text = job.Launchd(launchdLabel)
		advice = []string{"Save this as " + launchdPath + ".", "Then: launchctl bootstrap gui/$(id -u) " + launchdPath}
	case "systemd-service":
		text = job.SystemdService()
	case "systemd-timer":
		text = job.SystemdTimer()
	default:
		text = "# " + systemdDir + "/astore.service\n" + job.SystemdService() + "\n# " + systemdDir + "/astore.timer\n" + job.SystemdTimer()
	}
	if err == nil {
		_, err = io.WriteString(a.stdout, text)
	}
	if err == nil && isTerminal(a.stdout) {
		for _, line := range append(append([]string{""}, advice...), "`astore status --check` fails if the runs stop succeeding.") {
			a.warn("%s", line)
		}
	}
	return err
}

// job is `astore run` as it would be here and now. Settings stay where they were given, so that a
// later change to the config file still applies.
func (a *app) job(flags *pflag.FlagSet, every string) (job reports.Job, err error) {
	if job.Every, err = parseLength("--every", every); err != nil {
		return job, err
	}
	program, err := programPath()
	if err != nil {
		return job, fmt.Errorf("cannot tell where this program is: %w", err)
	}
	job.Args, job.Variables = append([]string{program, "run", "--quiet"}, a.settingArgs(flags)...), a.variables()
	if err := job.Check(); err != nil {
		return job, exitError{exitUsage, err}
	}
	return job, nil
}

// programPath prefers the name that the program was called by, since a package manager's link
// outlasts the version that it points to.
func programPath() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if called, err := exec.LookPath(os.Args[0]); err == nil {
		target, _ := filepath.EvalSymlinks(called)
		actual, _ := filepath.EvalSymlinks(program)
		if target, _ = filepath.Abs(target); target == actual {
			return filepath.Abs(called)
		}
	}
	return program, nil
}

// settingArgs repeats the settings of the command line, with absolute paths.
func (a *app) settingArgs(flags *pflag.FlagSet) (args []string) {
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			if takesPath(flag) && value != "" {
				value = a.own.Expand(value)
			}
			if flag.Name != "every" && flag.Name != "quiet" {
				args = append(args, "--"+flag.Name+"="+value)
			}
		}
	})
	return args
}

// variables are those that a run obeys. A scheduler passes on none of the shell's.
func (a *app) variables() map[string]string {
	variables := extract.Variables(a.own)
	for name, value := range map[string]string{
		"HOME": a.own.Var("HOME"), "TZ": a.localZoneName(),
		"ASTORE_CONFIG": a.own.Var("ASTORE_CONFIG"), "ASTORE_PRICES": a.own.Var("ASTORE_PRICES"),
		"ASTORE_TZ": a.env["ASTORE_TZ"], "ASTORE_IDLE": a.env["ASTORE_IDLE"],
		"ASTORE_HOST": a.env["ASTORE_HOST"], "ASTORE_TITLES": a.env["ASTORE_TITLES"],
	} {
		if value != "" {
			variables[name] = value
		}
	}
	return variables
}

// localZoneName is "" where the system does not tell it; a scheduled run then has the same zone anyway.
func (a *app) localZoneName() string {
	if name, isSet := a.env["TZ"]; isSet && name == "" {
		return time.UTC.String()
	} else if isSet {
		return name
	}
	link, _ := os.Readlink("/etc/localtime")
	_, name, _ := strings.Cut(link, "zoneinfo/")
	return name
}
