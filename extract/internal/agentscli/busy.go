package agentscli

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"
)

// lease is a launch's claim on an installation.
type lease struct {
	pid int
	// birth tells the process from a later one with its pid. It is empty if unknown.
	birth string
}

var leaseName = regexp.MustCompile(`^(\d+)(-.+)?\.json$`)

func leasesOf(dir string) (leases []lease) {
	entries, _ := os.ReadDir(filepath.Join(dir, ".launch-leases"))
	for _, entry := range entries {
		name := leaseName.FindStringSubmatch(entry.Name())
		if name == nil {
			continue
		}
		var file struct{ Birth json.RawMessage }
		decode(filepath.Join(dir, ".launch-leases", entry.Name()), &file)
		pid, _ := strconv.Atoi(name[1])
		leases = append(leases, lease{pid, strings.TrimPrefix(strings.Trim(strings.TrimPrefix(string(file.Birth), "null"), `"`), "linux:")})
	}
	return leases
}

// isBusy errs on the side of busy, as agents-cli does.
func (v *visit) isBusy(dir string, leases []lease) bool {
	if v.commands == nil {
		v.commands = listCommands()
	}
	return v.commands.failed || bytes.Contains(v.commands.text, []byte(dir)) || slices.ContainsFunc(leases, func(l lease) bool {
		start := startMark(l.pid)
		return v.IsAlive(l.pid) && (l.birth == "" || start == "" || l.birth == start)
	})
}

// commandLines are those of all other processes.
type commandLines struct {
	text   []byte
	failed bool
}

func listCommands() *commandLines {
	if runtime.GOOS != "linux" {
		text, err := exec.Command("ps", "-axww", "-o", "command=").Output()
		return &commandLines{text, err != nil}
	}
	files, _ := fs.Glob(os.DirFS("/proc"), "[0-9]*/cmdline")
	commands := &commandLines{failed: len(files) == 0}
	for _, file := range files {
		if line, err := os.ReadFile("/proc/" + file); err == nil && filepath.Dir(file) != strconv.Itoa(os.Getpid()) {
			commands.text = append(append(commands.text, line...), '\n')
		}
	}
	return commands
}

// startMark is field 22 of a process's stat on Linux, and empty elsewhere.
func startMark(pid int) string {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The second field is a name in brackets, which may hold spaces.
	const afterName = 22 - 3
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > afterName {
		return fields[afterName]
	}
	return ""
}
