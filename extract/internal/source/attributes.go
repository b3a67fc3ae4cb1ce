package source

import "astore/extract/record"

// An attribute holds for the next event and those after it, so set it before calling Event. Unlike a
// folder or a model it can end: an empty value makes it unknown again.

// SetTier sets the price tier. The clients' words for the usual tier mean none.
func (s *Sink) SetTier(tier []byte) {
	switch string(tier) {
	case "standard", "default", "auto":
		tier = nil
	}
	s.setAttribute(&s.context.Tier, tier)
}

// SetRegion sets the region.
func (s *Sink) SetRegion(value []byte) { s.setAttribute(&s.context.Region, value) }

// SetBiller sets the biller.
func (s *Sink) SetBiller(value []byte) { s.setAttribute(&s.context.Biller, value) }

// SetSkill sets the skill or command.
func (s *Sink) SetSkill(value []byte) { s.setAttribute(&s.context.Skill, value) }

// SetAgentType sets the sub-agent's type.
func (s *Sink) SetAgentType(value []byte) { s.setAttribute(&s.context.AgentType, value) }

// SetEntry sets the entry point.
func (s *Sink) SetEntry(value []byte) { s.setAttribute(&s.context.Entry, value) }

// SetEffort sets the reasoning effort.
func (s *Sink) SetEffort(value []byte) { s.setAttribute(&s.context.Effort, value) }

// SetClientVersion sets the client's version.
func (s *Sink) SetClientVersion(value []byte) { s.setAttribute(&s.context.ClientVersion, value) }

// SetCacheMissReason sets the recorded cause of a cache miss.
func (s *Sink) SetCacheMissReason(value []byte) { s.setAttribute(&s.context.CacheMissReason, value) }

func (s *Sink) setAttribute(field *string, value []byte) {
	if *field == string(value) {
		return
	}
	*field = record.ShortName(string(value))
	s.isNumbered = false
}
