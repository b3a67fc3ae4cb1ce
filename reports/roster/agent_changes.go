package roster

import (
	"bytes"
	"io"
	"maps"
	"slices"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// AgentEvent is a line of the log. Beside the first six fields it has only those of its type.
type AgentEvent struct {
	Type    string            `json:"type"`
	Seq     int64             `json:"seq"`
	Time    record.Time       `json:"ts"`
	ID      string            `json:"id"`
	Version int64             `json:"version"`
	Times   record.AgentTimes `json:"times"`

	Agent             *AgentRecord               `json:"agent,omitempty"`
	Patch             map[string]json.RawMessage `json:"patch,omitempty"`
	ManagerID         *load.Nullable             `json:"managerId,omitempty"`
	Provider          *load.Nullable             `json:"provider,omitempty"`
	ProviderSessionID *load.Nullable             `json:"providerSessionId,omitempty"`
	ExitReason        *load.Nullable             `json:"exitReason,omitempty"`
	Reason            string                     `json:"reason,omitempty"`
}

// agentReconcile is the line that replaces all that a reader of the log knows.
type agentReconcile struct {
	Type   string        `json:"type"`
	Seq    int64         `json:"seq"`
	Time   record.Time   `json:"ts"`
	Agents []AgentRecord `json:"agents"`
}

// LogStart says where to begin: after a line, or at a time.
type LogStart struct {
	AfterSeq int64
	Time     record.Time
}

// WriteChanges writes the log as JSON Lines. Without a start it opens with reconcile, which
// has the agents of the first run that saw any. It needs the roster's Agents and AgentLog.
func WriteChanges(w io.Writer, roster *transform.Roster, start *LogStart) error {
	log := transform.ReplayableLog(roster)
	if start == nil {
		opening := agentReconcile{Type: "reconcile", Agents: []AgentRecord{}}
		for i := 0; i < len(log) && log[i].Time == log[0].Time; i++ {
			opening.Seq, opening.Time, opening.Agents = log[i].Seq, log[i].Time, append(opening.Agents, newAgentRecord(log[i].Agent))
		}
		if err := render.WriteJSONLine(w, opening); err != nil {
			return err
		}
		start = &LogStart{AfterSeq: opening.Seq}
	}
	events, err := agentEvents(log, func(change *transform.AgentChange) bool {
		return change.Seq > start.AfterSeq && change.Time >= start.Time
	})
	for i := 0; i < len(events) && err == nil; i++ {
		err = render.WriteJSONLine(w, &events[i])
	}
	return err
}

// agentEvents words the wanted lines of a whole log.
func agentEvents(log []transform.AgentChange, wanted func(*transform.AgentChange) bool) ([]AgentEvent, error) {
	events, last := []AgentEvent{}, map[string]record.Agent{}
	for change := range slices.Values(log) {
		before := last[change.AgentID]
		if last[change.AgentID] = change.Agent; !wanted(&change) {
			continue
		}
		agent := newAgentRecord(change.Agent)
		event := AgentEvent{
			Type: change.Type, Seq: change.Seq, Time: change.Time, ID: change.AgentID, Version: change.Version,
			Times: agent.AgentTimes, Reason: change.Reason,
		}
		switch change.Type {
		case transform.AgentCreated:
			event.Agent = &agent
		case transform.AgentReparented:
			event.ManagerID = &agent.ManagerID
		case transform.AgentAttached:
			event.Provider, event.ProviderSessionID = &agent.Provider, &agent.ProviderSessionID
		case transform.AgentExited:
			event.ExitReason = &agent.ExitReason
		case transform.AgentUpdated:
			var err error
			if event.Patch, err = agentPatch(newAgentRecord(before).agentFields, agent.agentFields); err != nil {
				return nil, err
			}
		}
		events = append(events, event)
	}
	return events, nil
}

// agentPatch has the JSON of the fields that differ.
func agentPatch(before, after agentFields) (map[string]json.RawMessage, error) {
	var fields [2]map[string]json.RawMessage
	for i, state := range []agentFields{before, after} {
		text, err := json.Marshal(&state)
		if err == nil {
			err = json.Unmarshal(text, &fields[i])
		}
		if err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(fields[1], func(key string, value json.RawMessage) bool { return bytes.Equal(value, fields[0][key]) })
	return fields[1], nil
}
