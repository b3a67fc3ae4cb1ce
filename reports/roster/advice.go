package roster

import "astore/extract/record"

// Advice says in plain words what a finding means for you, and what to do about it.
type Advice struct {
	Effect string `json:"effect"`
	Remedy string `json:"remedy"`
}

const (
	noRemedy    = "Nothing is needed."
	setManager  = "Choose its manager with `astore agents set-manager`."
	asLastKnown = "Its agents are shown as they last were."
)

var adviceByCode = map[string]Advice{
	record.AgentMalformedEntry: {
		Effect: "Its manager cannot load this entry, so the agent is missing there and here.",
		Remedy: "Mend the entry in the manager's file, or remove it.",
	},
	record.AgentDuplicateID: {
		Effect: "Only one of the entries with this id counts.",
		Remedy: "Remove the other from the manager's files.",
	},
	record.AgentNameCollision: {
		Effect: "Agents that report to this name may be shown under the wrong one of its bearers.",
		Remedy: "Rename one of them in the manager.",
	},
	record.AgentDanglingManager: {Effect: "The agent is shown at the top, and its work counts for no team.", Remedy: setManager},
	record.AgentSelfManager:     {Effect: "The agent is shown at the top. Its work counts once.", Remedy: setManager},
	record.AgentManagerCycle: {
		Effect: "One of them is shown at the top. Their work counts once.",
		Remedy: "Give one of them another manager with `astore agents set-manager`.",
	},
	record.AgentManagerExited: {
		Effect: "Nobody may be reading what this agent reports.",
		Remedy: "Start its manager again, or stop the agent if its work is done.",
	},
	record.AgentMigrationIncomplete: {
		Effect: "The old list of agents still counts, and the new files do not.",
		Remedy: "Start the manager, so that it finishes its migration.",
	},
	record.AgentStaleRow: {Effect: "The agent has ended. Its work still counts.", Remedy: "Nothing is needed: its manager will drop it."},
	record.AgentStaleRun: {
		Effect: "The agent is not at work, although its manager says so. What it did still counts.",
		Remedy: "Start it again in its manager, if you still need it.",
	},
	record.AgentUpgradePending: {Effect: "Nothing is lost: the older form is read too.", Remedy: noRemedy},
	record.AgentLegacyIgnored: {
		Effect: "The agents in this old file are shown neither by their manager nor here.",
		Remedy: "Nothing is needed. You may delete the file.",
	},
	record.AgentSharedSession: {
		Effect: "The session counts once, for one of them. Both may write to it.",
		Remedy: "Stop one of the processes.",
	},
	record.AgentDoubleSuccessor: {
		Effect: "The session counts once, for one of them. Both may write to it.",
		Remedy: "Close all but one of the agents.",
	},
	record.AgentOrphan: {
		Effect: "No window shows this agent, and its app will drop it. Its sessions still count.",
		Remedy: noRemedy,
	},
	record.AgentProvisionalSession: {
		Effect: "Reloading the agent now would lose its conversation.",
		Remedy: "Let it answer once before you reload it.",
	},
	record.AgentDanglingPointer: {
		Effect: "The app's layout still names an agent that is closed. No figure is affected.",
		Remedy: noRemedy,
	},
	record.AgentUnknownVersion:  {Effect: asLastKnown, Remedy: "Update astore."},
	record.AgentUnreadableState: {Effect: asLastKnown, Remedy: "Run again once its manager has written the file."},
	record.AgentClosedReturned: {
		Effect: "An agent that you closed is back. No figure is affected.",
		Remedy: "Close it again, unless you reopened it yourself.",
	},
}

// AdviceFor returns the advice on a finding.
func AdviceFor(finding record.AgentFinding) Advice { return adviceByCode[finding.Code] }

// ProcessDead is shown in place of the status of an agent that HasDeadProcess.
const ProcessDead = "process dead"

// HasDeadProcess reports whether a finding says that an agent's process has ended, whatever its manager recorded.
func HasDeadProcess(findings []record.AgentFinding, agentID string) bool {
	for _, finding := range findings {
		isAboutProcess := finding.Code == record.AgentStaleRow || finding.Code == record.AgentStaleRun
		if isAboutProcess && finding.About.ID == agentID {
			return true
		}
	}
	return false
}
