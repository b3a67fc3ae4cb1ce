-- One session, however many files hold it. Counts are of the rows that it owns.
CREATE TABLE sessions (
    no INTEGER, -- Order of precedence. It changes between runs; join on id.
    id VARCHAR, -- Stable id. It depends on no path or host.
    provider VARCHAR, -- The client that wrote it.
    provider_session_id VARCHAR, -- The id that the client shows. Sub-agents and moved copies can share one.
    agent_id VARCHAR, -- A sub-agent's id, where it shares its parent's session id.
    title VARCHAR, -- A title that a person set; any title with --titles.
    is_subagent BOOLEAN, -- Whether another session spawned it.
    parent_session_id VARCHAR, -- The session that spawned a sub-agent, if it is known.
    agent_type VARCHAR, -- The first type of agent that its rows name.
    entry VARCHAR, -- How the client was started, such as cli.
    top_session_id VARCHAR, -- The session that a sub-agent works for, through any nesting; else its own id.
    thread_id VARCHAR, -- Its logical thread.
    managed_agent_id VARCHAR, -- The agent of an agent manager that ran it, if any.
    place_no INTEGER, -- Internal: the row of internal.places for its folder.
    folder VARCHAR, -- The folder that it began in.
    project VARCHAR, -- That folder's project.
    host VARCHAR, -- The machine of path.
    observation_key BIGINT, -- The observation of path.
    path VARCHAR, -- The best file to show or resume.
    present BOOLEAN, -- Whether a file still holds it.
    start_time TIMESTAMP, -- Its first row.
    end_time TIMESTAMP, -- Its last row.
    event_count INTEGER, -- Rows. 0 for a session that a manifest names but that was never read.
    timed_event_count INTEGER, -- Rows with a time of their own.
    ledger_only_event_count INTEGER, -- Rows that no file holds any more.
    message_count INTEGER, -- Rows of the conversation.
    prompt_count INTEGER, -- Prompts that were sent to it.
    tool_call_count INTEGER, -- Tool calls.
    inherited_event_count INTEGER, -- Copied rows, which count in another session.
    inherited_tokens BIGINT, -- Tokens of copied responses, which count in another session.
    has_usage BOOLEAN, -- False when no file has a usage record: its tokens are unknown.
    has_partial_usage BOOLEAN, -- Whether one of its responses is known to lack a part of what was billed.
    largest_context BIGINT -- The most tokens that one of its requests sent.
);

-- What is derived about each observation.
CREATE TABLE internal.observation_totals (
    key BIGINT, -- The observation.
    session_id VARCHAR, -- Its session.
    present BOOLEAN, -- Whether the file exists and still holds the session.
    host VARCHAR, -- The machine's name.
    first_event_at TIMESTAMP, -- Its first row.
    last_event_at TIMESTAMP, -- Its last row.
    event_count INTEGER, -- Rows, copied ones included.
    timed_event_count INTEGER -- Rows with a time.
);

-- Observations with their totals and files, as astore loads them.
CREATE VIEW internal.full_observations AS
SELECT o.*, t.* EXCLUDE (key), f.path, f.root, f.root_kind, f.size, f.line_count, f.sha256,
    epoch_ms(f.modified_ns // 1000000) AS modified_at
FROM internal.observations o
JOIN internal.observation_totals t USING (key)
JOIN internal.files f ON f.key = o.file_key
ORDER BY f.path, t.host, o.identity, o.key;

-- One session as seen in one file. Counts include copied rows.
CREATE VIEW observations AS
SELECT
    key, -- Joins with events.observation_key.
    id, -- Path-hashed id of the observation, as sidecars name it.
    session_id, -- The session.
    session_alias, -- Path-hashed id of the session, as sidecars and the exports name it.
    provider, -- The client that wrote it.
    host, -- The machine that the file is on.
    path, -- The file.
    root_kind, -- live, archive or backup.
    present, -- Whether the file exists and still holds the session.
    size, -- The file's size in bytes.
    modified_at, -- The file's modification time.
    line_count, -- The file's lines that are not blank.
    sha256, -- SHA-256 of the file's content, unpacked.
    cwd, -- The first folder that the file names.
    remote_url, -- The git remote that the client recorded, without credentials.
    client_version, -- The first version of the client that wrote to it.
    first_event_at, -- Its first row.
    last_event_at, -- Its last row.
    event_count -- Its rows.
FROM internal.full_observations;

-- The target session came from the source.
CREATE TABLE edges (
    id VARCHAR, -- Stable id.
    source_session_id VARCHAR, -- The older session.
    target_session_id VARCHAR, -- The session that came from it.
    type VARCHAR, -- fork, resume, subagent, relocation, branch or repo_move.
    time TIMESTAMP, -- When.
    confidence VARCHAR, -- authoritative where a file says so; else high, medium or low.
    provenance VARCHAR, -- What it rests on: a manifest, a field of the transcript, or shared-events.
    relocation_key BIGINT -- Internal: the manifest record behind it; 0 without one.
);

-- A compaction of a session's context, counted once.
CREATE TABLE compactions (
    session_id VARCHAR, -- The session that owns it.
    time TIMESTAMP, -- When.
    row_number INTEGER, -- Its row in that session's file.
    trigger VARCHAR, -- auto or manual.
    tokens_before BIGINT, -- The size of the context before it.
    tokens_after BIGINT -- The size of the context after it.
);

-- A client's own running total of a session, beside the requests that it recorded.
CREATE TABLE client_totals (
    session_id VARCHAR, -- The session.
    provider VARCHAR, -- The client.
    time TIMESTAMP, -- When the client wrote the total.
    tokens BIGINT, -- The client's total of tokens.
    cost DOUBLE, -- The client's total in US dollars.
    inherited_tokens BIGINT, -- The part that the session took over from its ancestors.
    counted_tokens BIGINT, -- The session's recorded tokens, with its sub-agents' if the total includes them.
    gap_tokens BIGINT -- What is left of the total: requests that no row records. Never negative.
);

-- Something that could not be read, in the files that exist.
CREATE TABLE problems (
    file_key BIGINT, -- Internal: the file; 0 for a problem met while looking for files or deriving.
    path VARCHAR, -- The file or folder.
    line INTEGER, -- Physical line, from 1; 0 for the whole file.
    code VARCHAR, -- The kind of problem.
    message VARCHAR -- The cause. It never quotes the input.
);
