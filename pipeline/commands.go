package pipeline

// commands is the one list of commands, in the order of the help text. It is a function because
// some commands look at the list.
func commands() []*command {
	return []*command{
		runCommand,
		demoCommand,
		statusCommand,

		usageCommand,
		timeCommand,
		problemsCommand,
		sqlCommand,

		buildCommand,
		exportGraphCommand,
		reportCommand,

		versionCommand,
	}
}
