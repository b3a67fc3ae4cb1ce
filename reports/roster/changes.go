package roster

import (
	"bytes"
	"io"
	"maps"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/agentlog"
	"astore/transform/ledger"
)

// Change is a line of the log. Beside the first six fields it has only those of its type.
type Change struct {
	Type    string            `json:"type"`
	Seq     int64             `json:"seq"`
	Time    record.Time       `json:"ts"`
	ID      string            `json:"id"`
	Version int64             `json:"version"`
	Times   record.AgentTimes `json:"times"`

	Agent             *Record                    `json:"agent,omitempty"`
	Patch             map[string]json.RawMessage `json:"patch,omitempty"`
	ManagerID         *encode.Nullable           `json:"managerId,omitempty"`
	Provider          *encode.Nullable           `json:"provider,omitempty"`
	ProviderSessionID *encode.Nullable           `json:"providerSessionId,omitempty"`
	ExitReason        *encode.Nullable           `json:"exitReason,omitempty"`
	Reason            string                     `json:"reason,omitempty"`
}

// reconcile is the line that replaces all that a reader of the log knows.
type reconcile struct {
	Type   string      `json:"type"`
	Seq    int64       `json:"seq"`
	Time   record.Time `json:"ts"`
	Agents []Record    `json:"agents"`
}

// LogStart says where to begin: after a line, or at a time.
type LogStart struct {
	AfterSeq int64
	Time     record.Time
}

// WriteChanges writes the log as JSON Lines. Without a start it opens with reconcile, which has
// the agents of the first run that saw any. It reads the roster's Agents and AgentLog.
func WriteChanges(w io.Writer, all *ledger.Roster, start *LogStart) error {
	log := agentlog.Replayable(all)
	if start == nil {
		opening := newReconcile(log)
		if err := render.WriteJSONLine(w, opening); err != nil {
			return err
		}
		start = &LogStart{AfterSeq: opening.Seq}
	}
	changes, err := newChanges(log, func(entry *ledger.AgentChange) bool {
		return entry.Seq > start.AfterSeq && entry.Time >= start.Time
	})
	if err != nil {
		return err
	}
	for i := range changes {
		if err := render.WriteJSONLine(w, &changes[i]); err != nil {
			return err
		}
	}
	return nil
}

// newReconcile folds the entries of the log's first run into one line.
func newReconcile(log []ledger.AgentChange) reconcile {
	line := reconcile{Type: "reconcile", Agents: []Record{}}
	for _, entry := range log {
		if entry.Time != log[0].Time {
			break
		}
		line.Seq = entry.Seq
		line.Time = entry.Time
		line.Agents = append(line.Agents, newRecord(entry.Agent))
	}
	return line
}

// newChanges describes the wanted entries. It takes the whole log, since a patch is the difference
// from the agent's previous entry.
func newChanges(log []ledger.AgentChange, isWanted func(*ledger.AgentChange) bool) ([]Change, error) {
	changes := []Change{}
	previous := map[string]record.Agent{}
	for i := range log {
		entry := &log[i]
		if isWanted(entry) {
			change, err := newChange(entry, previous[entry.AgentID])
			if err != nil {
				return nil, err
			}
			changes = append(changes, change)
		}
		previous[entry.AgentID] = entry.Agent
	}
	return changes, nil
}

func newChange(entry *ledger.AgentChange, previous record.Agent) (Change, error) {
	agent := newRecord(entry.Agent)
	change := Change{
		Type:    entry.Type,
		Seq:     entry.Seq,
		Time:    entry.Time,
		ID:      entry.AgentID,
		Version: entry.Version,
		Times:   agent.AgentTimes,
		Reason:  entry.Reason,
	}
	var err error
	switch entry.Type {
	case ledger.AgentCreated:
		change.Agent = &agent
	case ledger.AgentReparented:
		change.ManagerID = &agent.ManagerID
	case ledger.AgentAttached:
		change.Provider = &agent.Provider
		change.ProviderSessionID = &agent.ProviderSessionID
	case ledger.AgentExited:
		change.ExitReason = &agent.ExitReason
	case ledger.AgentUpdated:
		change.Patch, err = newPatch(newRecord(previous).patchableFields, agent.patchableFields)
	}
	return change, err
}

// newPatch returns the JSON of the fields that differ.
func newPatch(before, after patchableFields) (map[string]json.RawMessage, error) {
	old, err := jsonFields(before)
	if err != nil {
		return nil, err
	}
	patch, err := jsonFields(after)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(patch, func(key string, value json.RawMessage) bool { return bytes.Equal(value, old[key]) })
	return patch, nil
}

func jsonFields(fields patchableFields) (map[string]json.RawMessage, error) {
	encoded, err := json.Marshal(&fields)
	if err != nil {
		return nil, err
	}
	var byKey map[string]json.RawMessage
	err = json.Unmarshal(encoded, &byKey)
	return byKey, err
}
