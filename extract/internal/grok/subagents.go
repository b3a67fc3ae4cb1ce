package grok

import (
	"bytes"
	"path/filepath"
	"slices"

	"astore/extract/record"
)

// A sub-agent has its usage in its own file. If it ends while the prompt that started it is still
// open, the client adds that usage to the parent's turn too. So the parent's parser follows its
// sub-agents, and takes those that ended in time out of the turn again. The client deletes their
// files after a month, so what was taken out is remembered for later readings of the parent.

// subagent is one that was started by a prompt whose turn is not complete.
type subagent struct {
	ID         string     `json:"id"`
	Prompt     record.Key `json:"prompt"`
	IsFinished bool       `json:"isFinished,omitempty"`
}

// subtraction is what was taken out for a sub-agent, and the size that its file had.
type subtraction struct {
	Turns    []turnUsage `json:"turns,omitempty"`
	FileSize int64       `json:"fileSize"`
}

func (p *parser) noteSpawn() {
	id := record.Clean(string(p.row.childID), record.MaxName)
	p.state.Open = append(p.state.Open, subagent{ID: id, Prompt: record.HashOf(p.row.promptID)})
}

func (p *parser) noteFinish() {
	for i := range p.state.Open {
		if p.state.Open[i].ID == string(p.row.childID) {
			p.state.Open[i].IsFinished = true
		}
	}
}

// subtractSubagents takes the finished sub-agents of the current row's prompt out of its usage. It
// reports false if the turn has to wait for one of their files.
func (p *parser) subtractSubagents() (isFinal bool) {
	isFinal = true
	prompt := record.HashOf(p.row.promptID)
	for _, child := range p.state.Open {
		if child.Prompt != prompt || !child.IsFinished {
			continue
		}
		turns, isWhole := p.turnsOf(child.ID)
		isFinal = isFinal && isWhole
		for _, turn := range turns {
			p.row.usage.subtract(turn)
		}
	}
	p.state.Open = slices.DeleteFunc(p.state.Open, func(child subagent) bool { return child.Prompt == prompt })
	return isFinal
}

// turnsOf returns the usage of the turns that a sub-agent had completed by the current row. They are
// not whole while its file is cut short and still growing, as when a home is being copied.
func (p *parser) turnsOf(id string) (turns []turnUsage, isWhole bool) {
	sessions := filepath.Dir(filepath.Dir(filepath.Dir(p.sink.Path)))
	path, size := findUpdates(sessions, id)
	isCut := path != "" && eachRowOf(p.sink, path, func(r *row) bool {
		// A resumed sub-agent begins with copies, whose event ids name another session.
		isOwn := len(r.eventID) == 0 || bytes.HasPrefix(r.eventID, []byte(id))
		if string(r.kind) == turnCompleted && isOwn && r.time() <= p.row.time() {
			turns = append(turns, r.usage)
		}
		return true
	})
	isWhole = true
	if turns == nil {
		var earlier state
		p.sink.EarlierState(&earlier)
		turns = earlier.Subtracted[id].Turns
		isWhole = !isCut || size == earlier.Subtracted[id].FileSize
	}
	if p.state.Subtracted == nil {
		p.state.Subtracted = map[string]subtraction{}
	}
	p.state.Subtracted[id] = subtraction{Turns: turns, FileSize: size}
	return turns, isWhole
}
