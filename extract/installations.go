package extract

import (
	"astore/extract/internal/agentscli"
	"astore/extract/record"
)

// Installations takes inventory of agents-cli's installations of some harnesses, or of all.
// Credential files are opened only with readCredentials, and nothing of them is kept.
func (s Scope) Installations(harnesses []string, readCredentials bool) record.Installations {
	survey := agentscli.Survey{
		Home:            s.Home,
		Host:            s.Host,
		Harnesses:       harnesses,
		ReadCredentials: readCredentials,
		IsAlive:         IsAlive,
	}
	return survey.Take()
}
