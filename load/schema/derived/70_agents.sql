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
