package pipeline

import "astore/reports"

var agentCommands = []*command{
	agentsCommand, agentShowCommand, agentChangesCommand, agentMigrateCommand,
	agentRenameCommand, agentSetManagerCommand, agentPinCommand, agentRemoveCommand,
}

var agentOutputs = []*output{{"agents", stageReport, reports.WriteAgents}}
