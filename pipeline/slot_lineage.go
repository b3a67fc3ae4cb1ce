package pipeline

var lineageCommands []*command

var lineageOutputs []*output
