package transform

// AgentHistory is what earlier runs saw of agents.
type AgentHistory struct{}
