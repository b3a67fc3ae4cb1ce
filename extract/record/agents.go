package record

// AgentNotes are what agent managers and the agent sidecar say.
type AgentNotes struct{}

// AgentMachine is what this machine shows of the processes that agent managers name.
type AgentMachine struct{}
