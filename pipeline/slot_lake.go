package pipeline

var lakeCommands []*command
