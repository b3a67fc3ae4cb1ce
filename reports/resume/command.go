package resume

import (
	"cmp"

	"astore/reports/render"
	"astore/transform/ledger"
)

// Machine is the machine on which a command is to be run.
type Machine struct {
	// Host is its name, and Exists looks at its disk.
	Host   string
	Exists func(path string) bool
}

// Command returns the command line that continues the session in a file. If none could run on the
// machine, it returns the reason instead.
func Command(machine Machine, session *ledger.Session, file *ledger.Observation) (command, reason string) {
	folder := cmp.Or(file.Cwd, session.Folder)
	switch {
	case file.Host != machine.Host:
		return "", "it is on " + file.Host
	case !file.Present:
		return "", "its file is gone"
	case len(file.ResumeArgs) == 0:
		return "", session.Provider + " has no command that opens it"
	case folder != "" && !machine.Exists(folder):
		return "", "its folder " + folder + " is gone"
	}
	return render.ResumeCommand(folder, file.ResumeArgs), ""
}
