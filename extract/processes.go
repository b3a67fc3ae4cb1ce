package extract

import (
	"cmp"
	"math"
	"slices"

	"astore/extract/record"
)

// inspectAgents probes the processes that this machine's agent managers name; without sidecars, those
// that before lists. A process that was found dead stays so, whoever takes its pid next.
func inspectAgents(sidecars *record.SidecarRecords, before record.AgentMachine) record.AgentMachine {
	processes := slices.Clone(before.Processes)
	if sidecars != nil {
		processes = namedProcesses(sidecars.AgentStates, before.Processes)
	}
	for i := range processes {
		if process := &processes[i]; process.Alive {
			process.Alive = IsAlive(int(process.PID))
		}
	}
	return record.AgentMachine{Processes: processes}
}

func namedProcesses(states []record.AgentState, before []record.Process) (processes []record.Process) {
	isDead := map[record.Key]bool{}
	for _, process := range before {
		isDead[process.Key] = !process.Alive
	}
	for _, state := range states {
		if state.File != record.FileKey("", state.Path) {
			continue
		}
		if state.Unreadable && state.Part == "" {
			processes = append(processes, before...) // Its agents stay, and can still exit.
		}
		for i := range state.Entries {
			if agent := &state.Entries[i].Agent; agent.Kind == record.KindProcess || agent.Details.PID != 0 {
				key := agent.ProcessKey()
				processes = append(processes, record.Process{Key: key, PID: agent.Details.PID, Alive: !isDead[key]})
			}
		}
	}
	slices.SortFunc(processes, func(a, b record.Process) int { return cmp.Compare(a.Key, b.Key) })
	return slices.Compact(processes)
}

// IsAlive reports whether a process exists. Only "no such process" means that it does not.
func IsAlive(pid int) bool { return pid > 0 && pid <= math.MaxInt32 && !isNoSuchProcess(probe(pid)) }
