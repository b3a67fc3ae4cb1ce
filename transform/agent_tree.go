package transform

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"
)

// AgentNode is an agent's place in the organisation chart.
type AgentNode struct {
	*Agent
	// Parent is nil for a root.
	Parent  *AgentNode
	Reports []*AgentNode
	// Loop is set on a root that does have a manager, because a loop was cut above it. It lists the
	// ids of the loop's members.
	Loop []string
}

// AgentTree arranges agents under their managers, each exactly once. An agent whose manager is not
// in the list is a root, and so is the member of a loop with the least id.
func AgentTree(agents []Agent) []*AgentNode {
	nodes, byID := make([]*AgentNode, len(agents)), make(map[string]*AgentNode, len(agents))
	for i := range agents {
		nodes[i] = &AgentNode{Agent: &agents[i]}
		byID[agents[i].ID] = nodes[i]
	}
	for _, node := range nodes {
		if node.ManagerID != "" {
			node.Parent = byID[node.ManagerID]
		}
	}
	cutLoops(nodes, byID)
	slices.SortFunc(nodes, func(a, b *AgentNode) int { return CompareAgents(a.Agent, b.Agent) })
	var roots []*AgentNode
	for _, node := range nodes {
		if node.Parent == nil {
			roots = append(roots, node)
		} else {
			node.Parent.Reports = append(node.Parent.Reports, node)
		}
	}
	return roots
}

// CompareAgents is the order in which agents are shown: present, then pinned ones first, then by name.
func CompareAgents(a, b *Agent) int {
	return cmp.Or(compareBool(b.Present, a.Present), compareBool(b.Pinned, a.Pinned),
		cmp.Compare(strings.ToLower(a.Label()), strings.ToLower(b.Label())), cmp.Compare(a.ID, b.ID))
}

func cutLoops(nodes []*AgentNode, byID map[string]*AgentNode) {
	climbOf := make(map[*AgentNode]int, len(nodes))
	for climb, node := range nodes {
		for node != nil && climbOf[node] == 0 {
			climbOf[node], node = climb+1, node.Parent
		}
		if node == nil || climbOf[node] != climb+1 {
			continue
		}
		loop := []string{node.ID}
		for member := node.Parent; member != node; member = member.Parent {
			loop = append(loop, member.ID)
		}
		slices.Sort(loop)
		byID[loop[0]].Parent, byID[loop[0]].Loop = nil, loop
	}
}

// WalkAgents yields each node with its depth, managers before their reports.
func WalkAgents(roots []*AgentNode) iter.Seq2[*AgentNode, int] {
	return func(yield func(*AgentNode, int) bool) { walkAgents(roots, 0, yield) }
}

func walkAgents(nodes []*AgentNode, depth int, yield func(*AgentNode, int) bool) bool {
	for _, node := range nodes {
		if !yield(node, depth) || !walkAgents(node.Reports, depth+1, yield) {
			return false
		}
	}
	return true
}

// Effort is the time and tokens of an agent, or of a team.
type Effort struct {
	Sessions int
	// Usage has no Records when the tokens are unknown.
	Usage UsageSum
	// Active is the union of the intervals, and AgentTime their plain sum.
	Active, AgentTime time.Duration
}

// AgentTotal is an agent's own effort, and that of its team: itself and all below it, including
// the agents that are gone.
type AgentTotal struct{ Own, Team Effort }

// SumAgents gives the totals of every agent, by id. It needs the ledger's Agents, and what SumUsage
// and SumTime need.
func SumAgents(l *Ledger, query Query) map[string]AgentTotal {
	totals := make(map[string]AgentTotal, len(l.Agents))
	if len(l.Agents) == 0 {
		return totals
	}
	query.By = []*Dimension{ByAgent}
	sessions, usage, times := map[string]int{}, map[string]UsageSum{}, map[string]TimeSum{}
	for i := range l.Sessions {
		sessions[l.Sessions[i].Agent]++
	}
	for _, sum := range SumUsage(l, query).Groups {
		usage[sum.Key[0]] = sum
	}
	for _, sum := range SumTime(l, query).Groups {
		times[sum.Key[0]] = sum
	}
	var sumTeam func(node *AgentNode) (Effort, []Block)
	sumTeam = func(node *AgentNode) (Effort, []Block) {
		spent := times[node.ID]
		own := Effort{Sessions: sessions[node.ID], Usage: usage[node.ID], Active: spent.Active, AgentTime: spent.Agent}
		team, together := own, TimeSum{Blocks: spent.Union()}
		for _, report := range node.Reports {
			effort, blocks := sumTeam(report)
			team.include(effort)
			together.Blocks = append(together.Blocks, blocks...)
		}
		together.finish()
		team.Active = together.Active
		totals[node.ID] = AgentTotal{own, team}
		return team, together.Union()
	}
	for _, root := range AgentTree(l.Agents) {
		sumTeam(root)
	}
	return totals
}

// include adds all but the active time, which is no sum.
func (e *Effort) include(other Effort) {
	e.Sessions += other.Sessions
	e.AgentTime += other.AgentTime
	e.Usage.Add(other.Usage.Tokens)
	e.Usage.Records += other.Usage.Records
	e.Usage.WholeSessionRecords += other.Usage.WholeSessionRecords
	e.Usage.SessionsWithoutUsage += other.Usage.SessionsWithoutUsage
}
