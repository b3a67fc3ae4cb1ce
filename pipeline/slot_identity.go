package pipeline

var identityCommands []*command

var identityOutputs []*output
