package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/agentlog"
	"astore/transform/agents"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Profile is all that is known of one agent.
type Profile struct {
	Row
	Path string `json:"path"`
	// Reports are the ids of the agents that it manages, and Predecessors those it replaced, latest first.
	Reports      []string  `json:"reports"`
	Predecessors []string  `json:"predecessors"`
	Sessions     []Session `json:"sessions"`
	Findings     []Finding `json:"findings"`
	// Changes include those of its predecessors.
	Changes []Change `json:"changes"`

	agent *ledger.Agent
	all   *ledger.Roster
	zone  *time.Location
}

// Session is a session that an agent ran.
type Session struct {
	ID                string `json:"id"`
	Provider          string `json:"provider"`
	ProviderSessionID string `json:"providerSessionId"`
	Relation          string `json:"relation"`
	// CountedUnder is the agent whose totals have the session.
	CountedUnder string      `json:"countedUnder"`
	Start        record.Time `json:"start"`
	End          record.Time `json:"end"`
}

// NewProfile describes one of the ledger's agents.
func NewProfile(source ledger.Source, all *ledger.Roster, query totals.Query, agent *ledger.Agent) (*Profile, error) {
	predecessors := predecessorsOf(all, agent)
	changes, err := newChanges(agentlog.Replayable(all), func(entry *ledger.AgentChange) bool {
		return entry.AgentID == agent.ID || slices.Contains(predecessors, entry.AgentID)
	})
	if err != nil {
		return nil, err
	}
	findings := slices.DeleteFunc(newFindings(all.AgentFindings), func(f Finding) bool {
		return f.ID != agent.ID && !slices.Contains(f.IDs, agent.ID)
	})
	reportIDs := []string{}
	for _, report := range all.ReportsOf(agent) {
		reportIDs = append(reportIDs, report.ID)
	}
	return &Profile{
		Row:          newRow(agent, agents.Totals(source, query)[agent.ID]),
		Path:         agent.Path,
		Reports:      reportIDs,
		Predecessors: predecessors,
		Sessions:     sessionsOf(source.Catalog(), all, agent),
		Findings:     findings,
		Changes:      changes,
		agent:        agent,
		all:          all,
		zone:         query.Zone,
	}, nil
}

// predecessorsOf follows the chain of replacements back, until it ends or loops.
func predecessorsOf(all *ledger.Roster, agent *ledger.Agent) []string {
	ids := []string{}
	for agent != nil && agent.Predecessor != "" && !slices.Contains(ids, agent.Predecessor) {
		ids = append(ids, agent.Predecessor)
		agent = all.AgentByID(agent.Predecessor)
	}
	return ids
}

func sessionsOf(catalog *ledger.Catalog, all *ledger.Roster, agent *ledger.Agent) []Session {
	byID := catalog.SessionsByID()
	ran := []Session{}
	for _, link := range all.AgentSessions {
		if link.AgentID != agent.ID {
			continue
		}
		session := byID[link.SessionID]
		ran = append(ran, Session{
			ID:                session.ID,
			Provider:          session.Provider,
			ProviderSessionID: session.ProviderSessionID,
			Relation:          link.Relation,
			CountedUnder:      session.Agent,
			Start:             session.Start,
			End:               session.End,
		})
	}
	slices.SortStableFunc(ran, func(a, b Session) int { return cmp.Compare(a.Start, b.Start) })
	return ran
}

// Table lays out the answer.
func (p *Profile) Table() render.Table {
	var details render.Details
	p.describePosition(&details)
	p.describeRuntime(&details)
	p.describeHistory(&details)
	table := details.Table().WithNotes(findingNotes(p.Findings)...)
	table.CSV = csvTable([]Row{p.Row})
	return table
}

func (p *Profile) describePosition(details *render.Details) {
	agent := p.agent
	details.Add("agent", describeName(agent))
	details.Add("id", agent.ID)
	details.Add("version", fmt.Sprint(agent.Version))
	details.Add("status", describeStatus(agent, p.all.AgentFindings))
	details.Add("tool", joinKnown(agent.Tool, agent.Kind, "on "+agent.Host))
	details.Add("manager", p.describeAgent(agent.ManagerID))
	for _, id := range p.Reports {
		details.Add("manages", p.describeAgent(id))
	}
	for _, id := range p.Predecessors {
		details.Add("replaced", p.describeAgent(id))
	}
	details.Add("replaced by", p.describeAgent(agent.Successor))
}

func (p *Profile) describeRuntime(details *render.Details) {
	agent := p.agent
	setup := agent.Details
	details.Add("provider", joinKnown(agent.Provider, setup.PermissionMode))
	if agent.Provisional {
		details.Add("provisional session id", agent.ProviderSessionID)
	} else {
		details.Add("session id", agent.ProviderSessionID)
	}
	details.Add("thread id", agent.ProviderThreadID)
	details.Add("folder", agent.Folder)
	details.Add("project", cmp.Or(setup.Project, setup.ProjectID))
	details.Add("template", setup.Template)
	details.Add("runtime", joinKnown(setup.Runtime, setup.RuntimeRef.Session, setup.RuntimeRef.PaneID))
	details.Add("session health", setup.SessionHealth)
	details.Add("last result", setup.LastResultStatus)
}

func (p *Profile) describeHistory(details *render.Details) {
	details.Add("created", p.formatTime(p.agent.Created))
	details.Add("exited", p.formatTime(p.agent.Exited))
	details.Add("own work", p.Own.describe())
	if p.Team.Sessions > p.Own.Sessions {
		details.Add("with its team", p.Team.describe())
	}
	for _, session := range p.Sessions {
		text := joinKnown(p.formatTime(session.Start), session.ID, session.Relation)
		if session.CountedUnder != p.ID {
			text += ", counts under " + p.describeAgent(session.CountedUnder)
		}
		details.Add("session", text)
	}
	for _, change := range p.Changes {
		details.Add("change", joinKnown(p.formatTime(change.Time), change.Type, fmt.Sprint("version ", change.Version)))
	}
}

func (p *Profile) describeAgent(id string) string {
	if agent := p.all.AgentByID(id); agent != nil {
		return agent.Describe()
	}
	return id
}

func (p *Profile) formatTime(at record.Time) string {
	return render.TimeCell(at, p.zone, render.MinuteLayout).Text
}

// joinKnown joins the parts that are not empty.
func joinKnown(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}
