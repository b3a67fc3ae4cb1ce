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
