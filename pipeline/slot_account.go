package pipeline

import "astore/reports"

var accountCommands = []*command{accountsPlanCommand}

var accountOutputs = []*output{{"migrations", stageReport, reports.WriteMigrations}}
