package pipeline

import "astore/transform"

var agentCommands []*command

var agentOutputs []*output

func (a *app) followAgents(*transform.Inventory) {}
