package source

import "astore/extract/record"

// SubagentUsage is Usage for a bill that the current row reports for a sub-agent of some type. The
// row itself stays its own agent's.
func (s *Sink) SubagentUsage(key record.Key, agentType, model []byte, bill record.UsageAmounts) {
	ownType := s.context.AgentType
	ownContext := s.last.Context
	s.context.AgentType = record.ShortName(string(agentType))
	s.last.Context = s.worker.contextID(s.context)
	s.Usage(key, model, bill)
	s.context.AgentType = ownType
	s.last.Context = ownContext
}
