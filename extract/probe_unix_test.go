//go:build unix

package extract

import (
	"errors"
	"os"
	"syscall"
	"testing"

	"astore/extract/record"
)

func TestOnlyNoSuchProcessMeansDead(t *testing.T) {
	for err, want := range map[error]bool{nil: false, syscall.EPERM: false, errors.New("no code"): false, syscall.ESRCH: true} {
		if got := isNoSuchProcess(err); got != want {
			t.Errorf("%v: dead is %v, want %v", err, got, want)
		}
	}
}

func TestADeadAgentStaysDeadWhenItsPidIsTaken(t *testing.T) {
	agent := record.Agent{ID: "a", Kind: record.KindProcess, Details: record.AgentDetails{PID: int64(os.Getpid())}}
	notes := &record.SidecarRecords{}
	notes.AgentStates = []record.AgentState{{SourceLine: record.SourceLine{File: record.FileKey("", "db"), Path: "db"}, Entries: []record.AgentEntry{{Agent: agent}}}}
	seen := inspectAgents(notes, record.AgentMachine{})
	if !seen.Processes[0].Alive {
		t.Fatal("this process counts as dead")
	}
	seen.Processes[0].Alive = false
	if inspectAgents(notes, seen).Processes[0].Alive || inspectAgents(nil, seen).Processes[0].Alive {
		t.Error("the agent came back to life")
	}
}
