package pipeline

import "slices"

// commands is the one list of commands. It is a function because some commands look at the list.
func commands() []*command {
	all := slices.Concat(
		[]*command{runCommand, demoCommand, statusCommand, reportCommand},
		promptCommands(), lineageCommands, identityCommands, agentCommands, accountCommands, lakeCommands, compatCommands, pageCommands,
		[]*command{problemsCommand, sqlCommand, buildCommand, exportGraphCommand, versionCommand},
	)
	slices.SortStableFunc(all, func(a, b *command) int { return slices.Index(groups, a.group) - slices.Index(groups, b.group) })
	return all
}
