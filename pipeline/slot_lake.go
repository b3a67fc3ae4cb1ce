package pipeline

var lakeCommands = []*command{exportCommand, importCommand, forgetCommand}
