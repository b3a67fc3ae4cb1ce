package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// Profile is all that is known of one agent.
type Profile struct {
	AgentRow
	Path string `json:"path"`
	// Reports are the ids of the agents that it manages, and Predecessors those it replaced, latest first.
	Reports      []string       `json:"reports"`
	Predecessors []string       `json:"predecessors"`
	Sessions     []AgentSession `json:"sessions"`
	Findings     []AgentFinding `json:"findings"`
	// Changes include those of its predecessors.
	Changes []AgentEvent `json:"changes"`

	agent  *transform.Agent
	roster *transform.Roster
	total  transform.AgentTotal
	zone   *time.Location
}

// AgentSession is a session that an agent ran.
type AgentSession struct {
	ID                string `json:"id"`
	Provider          string `json:"provider"`
	ProviderSessionID string `json:"providerSessionId"`
	Relation          string `json:"relation"`
	// CountedUnder is the agent whose totals have the session.
	CountedUnder string      `json:"countedUnder"`
	Start        record.Time `json:"start"`
	End          record.Time `json:"end"`
}

// NewProfile describes one of the ledger's agents. It needs the whole roster, and what SumAgents needs.
func NewProfile(ledger *transform.Ledger, query transform.Query, agent *transform.Agent) (*Profile, error) {
	p := &Profile{
		Path: agent.Path, Reports: []string{}, Predecessors: []string{}, Sessions: agentSessions(ledger, agent),
		agent: agent, roster: &ledger.Roster, total: transform.SumAgents(ledger, query)[agent.ID], zone: query.Zone,
	}
	p.AgentRow = newAgentRow(agent, p.total)
	for _, report := range ledger.ReportsOf(agent) {
		p.Reports = append(p.Reports, report.ID)
	}
	for earlier := agent; earlier != nil && earlier.Predecessor != "" && !slices.Contains(p.Predecessors, earlier.Predecessor); {
		p.Predecessors, earlier = append(p.Predecessors, earlier.Predecessor), ledger.AgentByID(earlier.Predecessor)
	}
	p.Findings = slices.DeleteFunc(newAgentFindings(ledger.AgentFindings), func(f AgentFinding) bool {
		return f.ID != agent.ID && !slices.Contains(f.IDs, agent.ID)
	})
	var err error
	p.Changes, err = agentEvents(transform.ReplayableLog(&ledger.Roster), func(change *transform.AgentChange) bool {
		return change.AgentID == agent.ID || slices.Contains(p.Predecessors, change.AgentID)
	})
	return p, err
}

func agentSessions(ledger *transform.Ledger, agent *transform.Agent) (sessions []AgentSession) {
	byID := ledger.SessionsByID()
	for _, link := range ledger.AgentSessions {
		if s := byID[link.SessionID]; link.AgentID == agent.ID {
			sessions = append(sessions, AgentSession{s.ID, s.Provider, s.ProviderSessionID, link.Relation, s.Agent, s.Start, s.End})
		}
	}
	slices.SortStableFunc(sessions, func(a, b AgentSession) int { return cmp.Compare(a.Start, b.Start) })
	return load.List(sessions)
}

// Table lays out the answer.
func (p *Profile) Table() render.Table {
	a, details := p.agent, p.agent.Details
	var known render.Facts
	add := func(field string, parts ...string) {
		known.Add(field, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", "))
	}
	add("agent", agentHeading(a))
	add("id", a.ID)
	add("version", strconv.FormatInt(a.Version, 10))
	add("status", agentStatus(a))
	add("tool", a.Tool, a.Kind, "on "+a.Host)
	add("manager", p.describe(a.ManagerID))
	for _, id := range p.Reports {
		add("manages", p.describe(id))
	}
	for _, id := range p.Predecessors {
		add("replaced", p.describe(id))
	}
	add("replaced by", p.describe(a.Successor))
	add("provider", a.Provider, details.PermissionMode)
	if a.Provisional {
		add("provisional session id", a.ProviderSessionID)
	} else {
		add("session id", a.ProviderSessionID)
	}
	add("thread id", a.ProviderThreadID)
	add("folder", a.Folder)
	add("project", cmp.Or(details.Project, details.ProjectID))
	add("template", details.Template)
	add("runtime", details.Runtime, details.RuntimeRef.Session, details.RuntimeRef.PaneID)
	add("session health", details.SessionHealth)
	add("last result", details.LastResultStatus)
	add("created", p.clock(a.Created))
	add("exited", p.clock(a.Exited))
	add("own work", effortPhrase(p.total.Own))
	if p.total.Team.Sessions > p.total.Own.Sessions {
		add("with its team", effortPhrase(p.total.Team))
	}
	for _, s := range p.Sessions {
		elsewhere := ""
		if s.CountedUnder != a.ID {
			elsewhere = "counts under " + p.describe(s.CountedUnder)
		}
		add("session", p.clock(s.Start), s.ID, s.Relation, elsewhere)
	}
	for _, change := range p.Changes {
		add("change", p.clock(change.Time), change.Type, fmt.Sprint("version ", change.Version))
	}
	table := known.Table(agentFindingNotes(p.Findings)...)
	table.Records = &render.Records{[]AgentRow{p.AgentRow}, agentKeys}
	return table
}

func (p *Profile) describe(id string) string {
	if agent := p.roster.AgentByID(id); agent != nil {
		return agent.Describe()
	}
	return id
}

func (p *Profile) clock(t record.Time) string {
	return render.TimeCell(t, p.zone, render.MinuteLayout).Text
}

func effortPhrase(effort transform.Effort) string {
	if effort.Sessions == 0 {
		return "no transcript was found"
	}
	return fmt.Sprintf("%s, %s active, %s tokens", render.Plural(effort.Sessions, "session"), activeCell(effort).Text, spentCell(effort).Text)
}
