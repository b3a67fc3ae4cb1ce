package ownership

import (
	"cmp"

	"astore/extract/record"
)

// response is what the records of one response say together.
type response struct {
	amounts    record.UsageAmounts
	attributes record.Attributes
}

// mergeCopies returns, by the owning row, the responses of which another record knows more than the owner.
func (c *counter) mergeCopies() map[int32]*response {
	table := c.owners.Usage
	responseAt := func(row int32) response {
		usage := &c.facts.Usage[row]
		return response{amounts: usage.UsageAmounts, attributes: c.facts.Contexts[usage.Context].Attributes}
	}
	fuller := map[int32]*response{}
	for observation, row := range table.All() {
		owner := table.Owner(row)
		if owner == row {
			continue
		}
		known := responseAt(owner)
		if fuller[owner] != nil {
			known = *fuller[owner]
		}
		if merged := known.with(responseAt(row), table.sessionOf(owner) == observation.Node); merged != known {
			fuller[owner] = new(merged)
		}
	}
	return fuller
}

// hasAttributes is false for a record of a parser that kept none. Such a parser also marked nothing as partial.
func (r response) hasAttributes() bool { return r.attributes != record.Attributes{} }

// with returns the response with what another record of it adds.
func (r response) with(other response, isSameSession bool) response {
	if r.hasAttributes() && !other.hasAttributes() {
		other.amounts.Partial = r.amounts.Partial && other.amounts.Tokens == r.amounts.Tokens
	} else if other.hasAttributes() && !r.hasAttributes() {
		r.amounts.Partial = other.amounts.Partial && other.amounts.Tokens == r.amounts.Tokens
	}
	r.amounts = record.LargerUsage(r.amounts, other.amounts)

	switch {
	case isSameSession:
		r.attributes = fillUnknown(r.attributes, other.attributes)
	case !r.hasAttributes():
		// A sub-agent that repeats its parent's history does so under its own type.
		r.attributes = other.attributes
		r.attributes.AgentType = ""
	}
	return r
}

func fillUnknown(a, b record.Attributes) record.Attributes {
	return record.Attributes{
		Tier:            cmp.Or(a.Tier, b.Tier),
		Region:          cmp.Or(a.Region, b.Region),
		Biller:          cmp.Or(a.Biller, b.Biller),
		Skill:           cmp.Or(a.Skill, b.Skill),
		AgentType:       cmp.Or(a.AgentType, b.AgentType),
		Entry:           cmp.Or(a.Entry, b.Entry),
		Effort:          cmp.Or(a.Effort, b.Effort),
		ClientVersion:   cmp.Or(a.ClientVersion, b.ClientVersion),
		CacheMissReason: cmp.Or(a.CacheMissReason, b.CacheMissReason),
	}
}
