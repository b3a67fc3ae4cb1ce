package pipeline

var identityCommands = []*command{
	repoIdentitiesCommand, candidatesCommand, approveCommand, rejectCommand, scanReposCommand, enrichCommand,
}

var identityOutputs = []*output{repoIdentitiesOutput, candidatesOutput}
