package cli

// commands is the one list of commands, in the order of the help text. It is a function because
// some commands look at the list.
func commands() []*command {
	return []*command{
		runCommand, demoCommand, statusCommand, doctorCommand, reportCommand, scheduleCommand, statuslineCommand,

		digestCommand, usageCommand, timeCommand, blocksCommand, limitsCommand, timesheetCommand,
		toolsCommand, sessionsCommand, projectsCommand, showCommand, resumeCommand, pricesCommand, problemsCommand, sqlCommand,
		dailyCommand, weeklyCommand, monthlyCommand, sessionCommand,

		repoIdentitiesCommand, candidatesCommand, approveCommand, rejectCommand, scanReposCommand, enrichCommand,

		backupReadinessCommand, logicalThreadsCommand, inventoryBucketsCommand, inventoryProvidersCommand,
		validateTimelineCommand, prefixLineageCommand, indexSegmentsCommand, reconstructCommand, buildGraphsCommand,

		agentsCommand, agentShowCommand, agentChangesCommand, agentMigrateCommand,
		agentRenameCommand, agentSetManagerCommand, agentPinCommand, agentRemoveCommand, accountsPlanCommand,

		exportCommand, importCommand, restoreCommand, forgetCommand,

		buildCommand, exportGraphCommand,

		completionCommand(), versionCommand,
	}
}
