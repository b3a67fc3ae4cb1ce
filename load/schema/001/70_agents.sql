-- What one file of an agent manager says.
CREATE TABLE internal.agent_states (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Always 0: the note is of the whole file.
    key BIGINT, -- Identifies the note.
    tool VARCHAR, -- The agent manager.
    root VARCHAR, -- Its folder.
    part VARCHAR, -- For a file with one agent, the id that its name suggests.
    unreadable BOOLEAN, -- Its agents are unknown, and stay as they last were.
    entries JSON, -- Its agents.
    findings JSON -- What the file alone shows to be amiss.
);

-- One line of agent-curation.jsonl.
CREATE TABLE internal.agent_edits (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Physical line, from 1.
    key BIGINT, -- Identifies the line.
    time TIMESTAMP, -- When it was written.
    action VARCHAR, -- rename, set-manager, pin, unpin, remove or restore.
    agent_id VARCHAR, -- The agent.
    agent_key VARCHAR, -- Finds the agent after a reload.
    name VARCHAR, -- The new name.
    manager_id VARCHAR, -- The new manager; NULL for none.
    manager_key VARCHAR -- Finds the manager after a reload.
);

-- A process that an agent manager on this machine names.
CREATE TABLE internal.agent_processes (
    key BIGINT, -- Hash of the agent, the pid and the time that the manager last wrote of it.
    pid BIGINT, -- The process id.
    alive BOOLEAN -- False once the system has said that there is no such process.
);

-- An agent that any run has seen.
CREATE TABLE internal.known_agents (
    agent JSON, -- The agent as it last was, with the curated edits.
    source JSON, -- The agent as its manager last had it, and where.
    sessions JSON, -- The sessions that it ran, or that its predecessors did.
    first_seen_at TIMESTAMP, -- The run that first saw it.
    gone_at TIMESTAMP, -- The run that first missed it.
    gone_reason VARCHAR, -- Why it is gone.
    successor_id VARCHAR -- The agent that replaced it.
);

-- One change to an agent, seen by comparing two runs.
CREATE TABLE agent_changes (
    seq BIGINT, -- Position in the log, from 1.
    time TIMESTAMP, -- The run that saw it.
    type VARCHAR, -- agent.created, agent.updated, agent.reparented, agent.attached, agent.exited or agent.deleted.
    agent_id VARCHAR, -- The agent.
    version BIGINT, -- Its version afterwards.
    reason VARCHAR, -- For agent.deleted, as agents.gone_reason.
    agent JSON -- The agent afterwards.
);

-- An agent of any agent manager, with the curated edits applied. It stays when it is gone.
CREATE TABLE agents (
    id VARCHAR, -- Lasts from run to run. Joins to sessions.managed_agent_id.
    tool VARCHAR, -- The agent manager: autonomos, ai-devkit or agent-code.
    tool_id VARCHAR, -- What the manager calls it, where that is not id.
    kind VARCHAR, -- managed, process, durable, pane or sidekick.
    name VARCHAR, -- Its name, which need not be unique.
    manager_id VARCHAR, -- The agent that it reports to. There can be loops.
    status VARCHAR, -- running, exited or unknown; for a durable agent also ready or degraded.
    exit_reason VARCHAR, -- user_killed, self_exited or crashed, where the manager says.
    pinned BOOLEAN, -- Pinned in its manager or by curation.
    provider VARCHAR, -- The client, as the manager spells it.
    provider_session_id VARCHAR, -- The client's id of its current session.
    provider_thread_id VARCHAR, -- The Codex session id, where the manager keeps that apart.
    provisional BOOLEAN, -- No transcript is known to exist for provider_session_id.
    folder VARCHAR, -- Its working directory.
    predecessor_id VARCHAR, -- The agent that it replaced in a reload.
    predecessor_evidence VARCHAR, -- The field that shows it.
    details JSON, -- The fields that only some managers have, such as runtime and permissionMode.
    version BIGINT, -- Rises with each change; never below the manager's own.
    created_at TIMESTAMP, -- When the manager made it.
    started_at TIMESTAMP, -- Its latest start.
    updated_at TIMESTAMP, -- When the manager last changed it.
    exited_at TIMESTAMP, -- When it exited.
    title VARCHAR, -- Its pane's title. Empty without --titles.
    host VARCHAR, -- The machine.
    path VARCHAR, -- The manager's file that holds it, or last did.
    lasting_key VARCHAR, -- Outlasts a reload.
    first_seen_at TIMESTAMP, -- The run that first saw it.
    present BOOLEAN, -- False once it is gone.
    gone_at TIMESTAMP, -- The run that first missed it.
    gone_reason VARCHAR, -- deleted, pruned, closed, reloaded or removed.
    successor_id VARCHAR -- The agent that replaced it.
);

-- A session that an agent ran.
CREATE TABLE agent_sessions (
    agent_id VARCHAR, -- The agent.
    session_id VARCHAR, -- The session.
    relation VARCHAR, -- current, earlier, provisional or subagent.
    counted BOOLEAN -- True for the one agent under which the session's time and tokens count.
);

-- Something in an agent manager's state that deserves a look.
CREATE TABLE agent_findings (
    code VARCHAR, -- What kind, such as manager_cycle or orphan.
    tool VARCHAR, -- The agent manager; NULL when several are concerned.
    path VARCHAR, -- Its file.
    message VARCHAR, -- A sentence for people.
    about JSON -- The agents, sessions or entries concerned.
);
