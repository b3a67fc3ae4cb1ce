package extract

import "astore/extract/record"

func inspectAgents(_ *record.Notes, before record.AgentMachine) record.AgentMachine { return before }
