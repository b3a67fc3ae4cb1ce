package extract

import (
	"math"

	"astore/extract/internal/agentscli"
	"astore/extract/record"
)

// Installations takes inventory of agents-cli's installations of some harnesses, or of all.
// Credential files are opened only with readCredentials, and nothing of them is kept.
func (s Scope) Installations(harnesses []string, readCredentials bool) record.Installations {
	return agentscli.Survey{Home: s.Home, Host: s.Host, Harnesses: harnesses, ReadCredentials: readCredentials, IsAlive: isAlive}.Take()
}

// isAlive takes only "no such process" to mean dead.
func isAlive(pid int) bool { return pid > 0 && pid <= math.MaxInt32 && !isNoSuchProcess(probe(pid)) }
