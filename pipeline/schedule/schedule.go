// Package schedule takes a command and how often to run it, and returns the text that makes cron,
// systemd or launchd do so. It installs nothing.
package schedule

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"astore/extract"
	"astore/pipeline/config"
)

// Schedulers are the forms that a job can be written in.
var Schedulers = []string{"cron", "systemd", "systemd-service", "systemd-timer", "launchd"}

const (
	launchdLabel = "local.astore"
	systemdDir   = "~/.config/systemd/user"
	// LaunchdPath is where a person saves the job for launchd.
	LaunchdPath = "~/Library/LaunchAgents/" + launchdLabel + ".plist"
)

// DefaultScheduler is this system's usual one.
func DefaultScheduler() string {
	if runtime.GOOS == "darwin" {
		return "launchd"
	}
	return "cron"
}

// Text returns the job in the form of one of the Schedulers.
func (j Job) Text(scheduler string) (string, error) {
	switch scheduler {
	case "cron":
		return j.cron()
	case "launchd":
		return j.launchd(launchdLabel), nil
	case "systemd-service":
		return j.systemdService(), nil
	case "systemd-timer":
		return j.systemdTimer(), nil
	}
	service := "# " + systemdDir + "/astore.service\n" + j.systemdService()
	timer := "# " + systemdDir + "/astore.timer\n" + j.systemdTimer()
	return service + "\n" + timer, nil
}

// Advice returns lines that say how to install a job's text.
func Advice(scheduler string) []string {
	switch scheduler {
	case "cron":
		return []string{"Add this line with `crontab -e`."}
	case "launchd":
		return []string{"Save this as " + LaunchdPath + ".", "Then: launchctl bootstrap gui/$(id -u) " + LaunchdPath}
	}
	return []string{
		"Save both units in " + systemdDir + "; `astore schedule systemd-service` and `systemd-timer` print one each.",
		"Then: systemctl --user daemon-reload && systemctl --user enable --now astore.timer",
	}
}

// NewJob returns a job that runs this program with some arguments, in the environment and the time
// zone of a home. A scheduler passes on none of the shell's variables.
func NewJob(own extract.Home, args []string, every time.Duration) (Job, error) {
	program, err := programPath()
	if err != nil {
		return Job{}, fmt.Errorf("cannot tell where this program is: %w", err)
	}
	job := Job{Args: append([]string{program}, args...), Variables: config.Variables(own), Every: every}
	if zone := localZoneName(own.Env); zone != "" {
		job.Variables["TZ"] = zone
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
		target, _ = filepath.Abs(target)
		if actual, _ := filepath.EvalSymlinks(program); target == actual {
			return filepath.Abs(called)
		}
	}
	return program, nil
}

// localZoneName is "" where the system does not tell it; a scheduled run then has the same zone anyway.
func localZoneName(env map[string]string) string {
	if name, isSet := env["TZ"]; isSet {
		return cmp.Or(name, time.UTC.String())
	}
	link, _ := os.Readlink("/etc/localtime")
	_, name, _ := strings.Cut(link, "zoneinfo/")
	return name
}
