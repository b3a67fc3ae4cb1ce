package antigravity

import (
	"strings"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// The numbers of the fields that are read, by message. All others may hold text.
const (
	conversationWorkspace     = 1
	conversationCreated       = 2
	conversationParent        = 5
	conversationWorkspaceURIs = 7
	workspaceURI              = 1

	stepCreated   = 1
	stepToolCall  = 4
	stepCompleted = 8
	stepUsage     = 9
	stepTurnID    = 12
	stepRetries   = 28
	stepStarted   = 32
	retryUsage    = 2
	toolCallName  = 2

	generationChat = 1
	chatModel      = 3
	chatUsage      = 4
	chatStart      = 9
	chatModelID    = 19
	chatModelLabel = 21
	startCreated   = 4

	usageModel      = 1
	usageInput      = 2
	usageOutput     = 3
	usageCacheWrite = 4
	usageCacheRead  = 5
	usageThinking   = 9
	usageResponseID = 11
)

// Values of the columns step_type and status.
const (
	promptStep  = 14
	replyStep   = 15
	statusDone  = 3
	statusError = 7
)

// header is what is kept of a conversation's metadata.
type header struct {
	cwd     []byte
	parent  string
	created record.Time
}

func parseHeader(m message) header {
	uri := m.get(conversationWorkspace).get(workspaceURI)
	if uri == nil {
		uri = m.get(conversationWorkspaceURIs)
	}
	return header{cwd: source.FolderOfURI(uri), parent: m.name(conversationParent), created: m.time(conversationCreated)}
}

// step is what is kept of a row of the table steps.
type step struct {
	index, kind, status         int64
	turnID, tool                string
	created, started, completed record.Time
	// calls are its model call and the attempts before it. The last attempt repeats the call.
	calls []modelCall
	place source.RowPlace
}

func (s *step) parse(m message) {
	s.turnID = m.name(stepTurnID)
	s.tool = m.get(stepToolCall).name(toolCallName)
	s.created = m.time(stepCreated)
	s.started = m.time(stepStarted)
	s.completed = m.time(stepCompleted)
	s.place = source.RowPlace{Bytes: int32(len(m)), Hash: record.HashOf(m)}
	if usage := m.get(stepUsage); usage != nil {
		s.calls = append(s.calls, parseCall(usage))
	}
	for retry := range m.all(stepRetries) {
		s.calls = append(s.calls, parseCall(retry.get(retryUsage)))
	}
}

type modelCall struct {
	// model is a number, which only a generation gives a name.
	model      int64
	responseID string
	amounts    record.UsageAmounts
}

func parseCall(usage message) modelCall {
	call := modelCall{model: usage.integer(usageModel), responseID: usage.name(usageResponseID)}
	call.amounts.Input = usage.integer(usageInput)
	call.amounts.Output = usage.integer(usageOutput)
	call.amounts.CacheRead = usage.integer(usageCacheRead)
	call.amounts.CacheWrite = usage.integer(usageCacheWrite)
	call.amounts.Reasoning = usage.integer(usageThinking)
	return call
}

// generation is what is kept of a row of the table gen_metadata.
type generation struct {
	modelNumber int64
	model       model
	call        modelCall
	created     record.Time
}

type model struct{ name, effort string }

func parseGeneration(m message) generation {
	chat := m.get(generationChat)
	return generation{
		modelNumber: chat.integer(chatModel),
		model:       nameModel(chat.name(chatModelID), chat.name(chatModelLabel)),
		call:        parseCall(chat.get(chatUsage)),
		created:     chat.get(chatStart).time(startCreated),
	}
}

// nameModel prefers the label, such as "Gemini 3.1 Pro (High)", because the id can be an alias that
// names no version.
func nameModel(id, label string) model {
	if label == "" {
		return model{name: id}
	}
	name, effort, _ := strings.Cut(strings.ToLower(label), "(")
	return model{name: strings.Join(strings.Fields(name), "-"), effort: strings.TrimSuffix(effort, ")")}
}
