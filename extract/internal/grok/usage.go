package grok

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const ticksPerDollar = 1e10

// turnUsage is what one prompt used, by model. Usage that is not split is under "".
type turnUsage map[string]record.UsageAmounts

// counts are the figures of a turn or of one of its models, in which input includes the cache.
type counts struct {
	amounts       record.UsageAmounts
	costIsPartial bool
}

func scanTurnUsage(s *jscan.Scanner) turnUsage {
	var total counts
	byModel := map[string]counts{}
	isIncomplete := false
	for key := range s.Fields() {
		switch string(key) {
		case "usageIsIncomplete":
			isIncomplete = s.Bool()
		case "modelUsage":
			for model := range s.Fields() {
				var part counts
				for key := range s.Fields() {
					part.scanField(key, s)
				}
				byModel[record.Clean(string(model), record.MaxName)] = part
			}
		default:
			total.scanField(key, s)
		}
	}
	if len(byModel) == 0 {
		byModel[""] = total
	}
	usage := turnUsage{}
	for model, part := range byModel {
		amounts := source.WithoutCache(part.amounts)
		amounts.Partial = isIncomplete
		if isIncomplete || part.costIsPartial {
			amounts.ClientCost = 0
		}
		if amounts.Sum() > 0 {
			usage[model] = amounts
		}
	}
	return usage
}

func (c *counts) scanField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "inputTokens":
		c.amounts.Input = s.Count()
	case "outputTokens":
		c.amounts.Output = s.Count()
	case "cachedReadTokens":
		c.amounts.CacheRead = s.Count()
	case "cacheCreationTokens":
		c.amounts.CacheWrite = s.Count()
	case "reasoningTokens":
		c.amounts.Reasoning = s.Count()
	case "costUsdTicks":
		if ticks, _ := s.Float(); jscan.InRange(ticks / ticksPerDollar) {
			c.amounts.ClientCost = ticks / ticksPerDollar
		}
	case "costIsPartial":
		c.costIsPartial = s.Bool()
	}
}

// subtract takes a sub-agent's turn out of its parent's.
func (u turnUsage) subtract(child turnUsage) {
	for model, part := range child {
		if _, hasModel := u[model]; !hasModel && len(u) == 1 {
			for only := range u {
				model = only // One of the two is not split by model.
			}
		}
		rest, hasModel := u[model]
		if !hasModel {
			continue
		}
		rest.Tokens = source.Beyond(rest.Tokens, part.Tokens)
		rest.Reasoning = max(rest.Reasoning-part.Reasoning, 0)
		rest.ClientCost = max(rest.ClientCost-part.ClientCost, 0)
		u[model] = rest
	}
}
