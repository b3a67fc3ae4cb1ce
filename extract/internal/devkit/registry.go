package devkit

import (
	"database/sql"
	"fmt"
	"strconv"
	"strings"

	"astore/extract/internal/agentfile"
	"astore/extract/internal/jscan"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

// The schema versions that added what is read.
const (
	pinsVersion    = 2
	durableVersion = 3
	runtimeVersion = 5
	latestVersion  = 5
)

const (
	runtimeTmux  = "tmux"
	runtimeHerdr = "herdr"
)

type registry struct {
	version int
	// isBlank marks a database whose tables have not been made yet.
	isBlank bool
	entries []record.AgentEntry
	skipped int
}

func (r *registry) from(db *sql.DB) error {
	if err := db.QueryRow("PRAGMA user_version").Scan(&r.version); err != nil || r.version > latestVersion {
		return err
	}
	columns, err := sqlitefile.Columns(db, "agents")
	if r.isBlank = len(columns) == 0 && r.version == 0; err != nil || r.isBlank {
		return err
	}
	pinned, runtime, ref := "0", "''", "''"
	if r.version >= pinsVersion {
		pinned = "pinned <> 0"
	}
	if r.version >= runtimeVersion {
		runtime, ref = "runtime", "runtime_ref"
	}
	err = sqlitefile.EachRow(db, r.scanProcess, "SELECT "+asText("type", "pid", "name", "tmux_session", "cwd", "started_at", "updated_at",
		"session_id", "session_file_path", pinned, runtime, ref)+" FROM agents ORDER BY started_at, name")
	if err != nil || r.version < durableVersion {
		return err
	}
	// last_result_summary is free text and active_run_token a secret, so neither is ever selected.
	return sqlitefile.EachRow(db, r.scanDurable, "SELECT "+asText("id", "name", "cwd", "provider", "provider_session_id", "state",
		"session_health", "created_at", "updated_at", "last_result_status", "active_owner_pid", "active_run_started_at")+
		" FROM durable_agents ORDER BY created_at, id")
}

// asText selects values as text, so that one of the wrong type costs no more than itself.
func asText(values ...string) string {
	for i, value := range values {
		values[i] = fmt.Sprintf("coalesce(CAST(%s AS TEXT), '')", value)
	}
	return strings.Join(values, ", ")
}

func (r *registry) scanProcess(rows *sql.Rows) error {
	var client, pid, name, tmuxSession, cwd, started, updated, session, sessionFile, pinned, runtime, ref string
	err := rows.Scan(&client, &pid, &name, &tmuxSession, &cwd, &started, &updated, &session, &sessionFile, &pinned, &runtime, &ref)
	if err != nil {
		return err
	}
	if runtime != runtimeHerdr {
		runtime = runtimeTmux
	}
	agent := record.Agent{
		ToolID: label(client + ":" + pid), Kind: record.KindProcess, Name: label(name), Status: record.AgentUnknown, Pinned: pinned == "1",
		Provider: label(client), ProviderSessionID: label(session), Folder: record.Clean(cwd, record.MaxPath),
		Details:    record.AgentDetails{PID: number(pid), Runtime: runtime, RuntimeRef: runtimeRef(runtime, ref, tmuxSession)},
		AgentTimes: record.AgentTimes{Created: instant(started), Started: instant(started), Updated: instant(updated)},
	}
	// A refresh keeps the start, so another start under the same pid is another agent.
	agent.ID = fmt.Sprintf("%s@%d", agent.ToolID, int64(agent.Started))
	claims := agentfile.Claims(&agent)
	if sessionFile != "" {
		claims = append(claims, record.SessionClaim{Provider: agentfile.ProviderKey(&agent), Ref: record.FileRef(record.Clean(sessionFile, record.MaxPath))})
	}
	r.entries = append(r.entries, record.AgentEntry{Agent: agent, Sessions: claims})
	return nil
}

func (r *registry) scanDurable(rows *sql.Rows) error {
	var id, name, cwd, client, session, state, health, created, updated, result, owner, runStarted string
	if err := rows.Scan(&id, &name, &cwd, &client, &session, &state, &health, &created, &updated, &result, &owner, &runStarted); err != nil {
		return err
	}
	if id == "" {
		r.skipped++
		return nil
	}
	agent := record.Agent{
		ID: label(id), Kind: record.KindDurable, Name: label(name), Status: label(state),
		Provider: label(client), ProviderSessionID: label(session), Folder: record.Clean(cwd, record.MaxPath),
		Details:    record.AgentDetails{SessionHealth: label(health), LastResultStatus: label(result)},
		AgentTimes: record.AgentTimes{Created: instant(created), Started: instant(runStarted), Updated: instant(updated)},
	}
	if state == record.AgentRunning {
		agent.Details.PID = number(owner)
	}
	r.entries = append(r.entries, record.AgentEntry{Agent: agent, Sessions: agentfile.Claims(&agent)})
	return nil
}

// runtimeRef falls back on the old column only when the new one is empty, not when it is null or broken.
func runtimeRef(runtime, ref, tmuxSession string) (parsed record.RuntimeRef) {
	if ref == "" && runtime == runtimeTmux {
		return record.RuntimeRef{Session: label(tmuxSession)}
	}
	fields := map[string]*string{
		"session": &parsed.Session, "paneId": &parsed.PaneID, "workspaceId": &parsed.WorkspaceID,
		"tabId": &parsed.TabID, "agentName": &parsed.AgentName,
	}
	err := agentfile.Scan([]byte(ref), func(s *jscan.Scanner) {
		for key := range s.Fields() {
			if field := fields[string(key)]; field != nil {
				*field = s.Name()
			}
		}
	})
	if err != nil {
		return record.RuntimeRef{}
	}
	return parsed
}

func label(text string) string { return record.Clean(text, record.MaxName) }

func number(text string) int64 {
	value, _ := strconv.ParseInt(text, 10, 64) // What is no number is no process.
	return value
}

func instant(text string) record.Time {
	if time, _ := record.ParseTime([]byte(text)); time > 0 && time < agentfile.TimeLimit {
		return time
	}
	return 0
}
