package agents

import (
	"time"

	"astore/transform/ledger"
	"astore/transform/totals"
)

// Work is the sessions, tokens and time of an agent, or of a team.
type Work struct {
	// Sessions counts a sub-agent as the session that it works for. Subagents counts them apart.
	Sessions, Subagents int
	// Usage has no Records when the tokens are unknown.
	Usage totals.UsageSum
	// Active is the union of the intervals, and AgentTime their plain sum.
	Active, AgentTime time.Duration
}

// Total is an agent's own work, and that of its team: itself and all below it, including the agents
// that are gone.
type Total struct{ Own, Team Work }

// Totals returns the total of every agent, by id, within the query's range.
func Totals(source ledger.Source, query totals.Query) map[string]Total {
	catalog := source.Catalog()
	byID := make(map[string]Total, len(catalog.Agents))
	if len(catalog.Agents) == 0 {
		return byID
	}
	query.By = []*totals.Dimension{totals.ByAgent}
	overviews, _ := totals.Overviews(source, query)
	sums := map[string]totals.Overview{}
	for _, overview := range overviews {
		sums[overview.Key[0]] = overview
	}

	// sumTeam fills in the totals of an agent and of all below it, and returns the team's time.
	var sumTeam func(*Node) totals.TimeSum
	sumTeam = func(node *Node) totals.TimeSum {
		sum := sums[node.ID]
		own := Work{
			Sessions:  sum.Sessions,
			Subagents: sum.Subagents,
			Usage:     sum.Usage,
			Active:    sum.Time.Active,
			AgentTime: sum.Time.Agent,
		}
		team := own
		memberTimes := []totals.TimeSum{sum.Time}
		for _, report := range node.Reports {
			memberTimes = append(memberTimes, sumTeam(report))
			below := byID[report.ID].Team
			team.Sessions += below.Sessions
			team.Subagents += below.Subagents
			team.Usage.Merge(&below.Usage)
		}
		teamTime := totals.MergeTimes(memberTimes...)
		team.Active = teamTime.Active
		team.AgentTime = teamTime.Agent
		byID[node.ID] = Total{Own: own, Team: team}
		return teamTime
	}
	for _, root := range Tree(catalog.Agents) {
		sumTeam(root)
	}
	return byID
}
