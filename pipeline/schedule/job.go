package schedule

import (
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"astore/reports/render"
)

// Job is a command to run again and again.
type Job struct {
	// Args begin with the program's absolute path.
	Args      []string
	Variables map[string]string
	Every     time.Duration
}

// Check fails for a job that not every scheduler can express.
func (j Job) Check() error {
	const day = 24 * time.Hour
	dividesHour := j.Every%time.Minute == 0 && time.Hour%j.Every == 0
	dividesDay := j.Every%time.Hour == 0 && day%j.Every == 0
	if !dividesHour && !dividesDay {
		return errors.New("--every must divide an hour or a day, such as 15m, 1h, 6h or 1d")
	}
	for _, text := range slices.Concat(j.Args, slices.Sorted(maps.Values(j.Variables))) {
		if strings.ContainsFunc(text, unicode.IsControl) {
			return fmt.Errorf("%q has a control character, which a scheduler's file cannot hold", text)
		}
	}
	return nil
}

func (j Job) variableNames() []string { return slices.Sorted(maps.Keys(j.Variables)) }

// A daily job runs at noon, when a laptop is more likely to be on than at midnight.
const dailyHour = "12"

// clock returns the job's minutes and hours, with a step written as the scheduler wants it.
func (j Job) clock(step string) (minute, hour string) {
	switch {
	case j.Every < time.Hour:
		return fmt.Sprint(step, int(j.Every.Minutes())), "*"
	case j.Every == time.Hour:
		return "0", "*"
	case j.Every < 24*time.Hour:
		return "0", fmt.Sprint(step, int(j.Every.Hours()))
	}
	return "0", dailyHour
}

// cron is one line of a crontab.
func (j Job) cron() (string, error) {
	// cron ends the command at a bare %. Its versions disagree about a backslash before a % or
	// another backslash, so an empty pair of quotes follows each; they lie within quotes already.
	escape := strings.NewReplacer("%", `\%`, `\`, `\''`)
	var words []string
	for _, name := range j.variableNames() {
		words = append(words, name+"="+escape.Replace(render.ShellWord(j.Variables[name])))
	}
	for _, arg := range j.Args {
		words = append(words, escape.Replace(render.ShellWord(arg)))
	}
	const longestCommand = 998
	command := strings.Join(words, " ")
	if len(command) > longestCommand {
		return "", fmt.Errorf("the command has %d characters, more than cron takes; move settings to the config file", len(command))
	}
	minute, hour := j.clock("*/")
	return minute + " " + hour + " * * * " + command + "\n", nil
}

// systemdService is the user unit astore.service.
func (j Job) systemdService() string {
	quote := func(text string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(text) + `"`
	}
	var unit strings.Builder
	unit.WriteString("[Unit]\nDescription=Bring the astore ledger up to date\n\n[Service]\nType=oneshot\nNice=10\n")
	for _, name := range j.variableNames() {
		unit.WriteString("Environment=" + quote(name+"="+j.Variables[name]) + "\n")
	}
	args := j.Args
	// systemd refuses these in a program's path, but not in an argument.
	if strings.ContainsAny(args[0], `"'\$`) {
		args = append([]string{"/usr/bin/env"}, args...)
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = quote(strings.ReplaceAll(arg, "$", "$$"))
	}
	return unit.String() + "ExecStart=" + strings.Join(words, " ") + "\n"
}

// systemdTimer is the user unit astore.timer. It makes up for a run missed while the machine was off.
func (j Job) systemdTimer() string {
	minute, hour := j.clock("0/")
	return "[Unit]\nDescription=Run astore regularly\n\n[Timer]\nOnCalendar=*-*-* " + hour + ":" + minute + ":00\nPersistent=true\n\n" +
		"[Install]\nWantedBy=timers.target\n"
}

// launchd is the property list of a launch agent.
func (j Job) launchd(label string) string {
	var list strings.Builder
	element := func(depth int, tag, text string) {
		list.WriteString(strings.Repeat("  ", depth) + "<" + tag + ">")
		_ = xml.EscapeText(&list, []byte(text)) // A builder takes every write.
		list.WriteString("</" + tag + ">\n")
	}
	list.WriteString(xml.Header + `<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">` +
		"\n<plist version=\"1.0\">\n<dict>\n")
	element(1, "key", "Label")
	element(1, "string", label)
	list.WriteString("  <key>ProgramArguments</key>\n  <array>\n")
	for _, arg := range j.Args {
		element(2, "string", arg)
	}
	list.WriteString("  </array>\n  <key>EnvironmentVariables</key>\n  <dict>\n")
	for _, name := range j.variableNames() {
		element(2, "key", name)
		element(2, "string", j.Variables[name])
	}
	list.WriteString("  </dict>\n  <key>StartInterval</key>\n")
	element(1, "integer", fmt.Sprint(int(j.Every.Seconds())))
	list.WriteString("  <key>RunAtLoad</key>\n  <true/>\n  <key>ProcessType</key>\n  <string>Background</string>\n</dict>\n</plist>\n")
	return list.String()
}
