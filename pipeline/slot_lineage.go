package pipeline

import "astore/reports/lineage"

var lineageCommands = []*command{
	resumeCommand, backupReadinessCommand, logicalThreadsCommand, inventoryBucketsCommand, inventoryProvidersCommand,
	validateTimelineCommand, prefixLineageCommand, indexSegmentsCommand, reconstructCommand,
}

var lineageOutputs = []*output{{"threads", stageReport, lineage.WriteThreads}}
