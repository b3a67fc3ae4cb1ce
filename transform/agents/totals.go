package agents

import (
	"time"

	"astore/transform/ledger"
	"astore/transform/totals"
)

// Work is the time and tokens of an agent, or of a team.
type Work struct {
	Sessions int
	// Usage has no Records when the tokens are unknown.
	Usage totals.UsageSum
	// Active is the union of the intervals, and AgentTime their plain sum.
	Active, AgentTime time.Duration
}

// Total is an agent's own effort, and that of its team: itself and all below it, including
// the agents that are gone.
type Total struct{ Own, Team Work }

// Totals gives the totals of every agent, by id. It needs the ledger's Agents, and what SumUsage
// and SumTime need.
func Totals(l *ledger.Ledger, query totals.Query) map[string]Total {
	sums := make(map[string]Total, len(l.Agents))
	if len(l.Agents) == 0 {
		return sums
	}
	query.By = []*totals.Dimension{totals.ByAgent}
	sessions, usage, times := map[string]int{}, map[string]totals.UsageSum{}, map[string]totals.TimeSum{}
	for i := range l.Sessions {
		sessions[l.Sessions[i].Agent]++
	}
	for _, sum := range totals.Usage(l, query).Groups {
		usage[sum.Key[0]] = sum
	}
	for _, sum := range totals.Time(l, query).Groups {
		times[sum.Key[0]] = sum
	}
	var sumTeam func(node *Node) (Work, []totals.Block)
	sumTeam = func(node *Node) (Work, []totals.Block) {
		spent := times[node.ID]
		own := Work{Sessions: sessions[node.ID], Usage: usage[node.ID], Active: spent.Active, AgentTime: spent.Agent}
		team, together := own, totals.TimeSum{Blocks: spent.Union()}
		for _, report := range node.Reports {
			effort, blocks := sumTeam(report)
			team.include(effort)
			together.Blocks = append(together.Blocks, blocks...)
		}
		together.Finish()
		team.Active = together.Active
		sums[node.ID] = Total{own, team}
		return team, together.Union()
	}
	for _, root := range Tree(l.Agents) {
		sumTeam(root)
	}
	return sums
}

// include adds all but the active time, which is no sum.
func (e *Work) include(other Work) {
	e.Sessions += other.Sessions
	e.AgentTime += other.AgentTime
	e.Usage.Add(other.Usage.Tokens)
	e.Usage.Records += other.Usage.Records
	e.Usage.WholeSessionRecords += other.Usage.WholeSessionRecords
	e.Usage.SessionsWithoutUsage += other.Usage.SessionsWithoutUsage
}
