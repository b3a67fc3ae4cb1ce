package pipeline

func promptCommands() []*command {
	return []*command{usageCommand, timeCommand, toolsCommand, sessionsCommand, projectsCommand, showCommand, scheduleCommand, completionCommand()}
}
