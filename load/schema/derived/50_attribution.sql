-- Where and with what something was done.
CREATE TABLE internal.places (
    no INTEGER, -- The number that rows refer to.
    host VARCHAR, -- The first by name of the machines that have the row.
    folder VARCHAR, -- The folder that the row was first written in.
    project VARCHAR, -- That folder's project at the time.
    branch VARCHAR, -- Git branch.
    model VARCHAR, -- Model.
    tier VARCHAR, -- Price tier, such as fast or priority; NULL for the standard one.
    region VARCHAR, -- Where the request was served.
    biller VARCHAR, -- Who billed the request.
    skill VARCHAR, -- The skill or slash command that the work is attributed to.
    agent_type VARCHAR, -- The type of agent.
    entry VARCHAR, -- How the client was started.
    effort VARCHAR, -- Reasoning effort.
    client_version VARCHAR, -- The version of the client.
    cache_miss_reason VARCHAR -- The cause that the server gave for a cache miss.
);

-- The rows of the usage view.
CREATE TABLE internal.counted_usage (
    session_no INTEGER USING COMPRESSION rle, -- The owner's serial.
    place_no INTEGER USING COMPRESSION rle, -- The place's serial.
    time TIMESTAMP USING COMPRESSION bitpacking, -- When.
    key BIGINT USING COMPRESSION uncompressed, -- The response.
    input BIGINT USING COMPRESSION bitpacking, -- Input tokens, without cache.
    output BIGINT USING COMPRESSION bitpacking, -- Output tokens, with reasoning.
    cache_read BIGINT USING COMPRESSION bitpacking, -- Tokens read from the cache.
    cache_write BIGINT USING COMPRESSION bitpacking, -- Tokens written to the cache.
    cache_write_1h BIGINT USING COMPRESSION bitpacking, -- The part of cache_write that was cached for an hour.
    reasoning BIGINT USING COMPRESSION bitpacking, -- The part of output that was reasoning; 0 if not recorded.
    web_searches INTEGER USING COMPRESSION rle, -- Searches that the server ran.
    context_window INTEGER USING COMPRESSION rle, -- The model's limit in tokens; 0 if not recorded.
    partial BOOLEAN USING COMPRESSION rle, -- Whether it is known to lack a part of what was billed.
    client_cost DOUBLE USING COMPRESSION rle, -- The client's estimate in US dollars; 0 without one.
    whole_session BOOLEAN USING COMPRESSION rle, -- Whether it is a total for the whole session.
    family_key BOOLEAN USING COMPRESSION rle, -- Whether the key includes the session's family.
    ledger_only BOOLEAN USING COMPRESSION rle, -- Whether no file holds it any more.
    cache_miss_tokens BIGINT USING COMPRESSION rle, -- Tokens lost to a cache miss; 0 without one.
    cache_miss_cause UTINYINT USING COMPRESSION rle -- The miss's cause, which the macro of this name puts in words.
);

CREATE MACRO internal.cache_miss_cause(cause, recorded) AS CASE cause
    WHEN 1 THEN recorded WHEN 2 THEN 'model_change' WHEN 3 THEN 'compaction' WHEN 4 THEN 'expired' WHEN 5 THEN 'unknown' END;

-- The rows of the tool_calls view.
CREATE TABLE internal.counted_tool_calls (
    session_no INTEGER USING COMPRESSION rle, -- The owner's serial.
    place_no INTEGER USING COMPRESSION rle, -- The place's serial.
    time TIMESTAMP USING COMPRESSION bitpacking, -- When.
    kind_id INTEGER USING COMPRESSION bitpacking, -- The tool's name.
    failed BOOLEAN USING COMPRESSION rle, -- Whether it failed.
    duration_ms INTEGER USING COMPRESSION bitpacking, -- How long it took; 0 if unknown.
    result_bytes INTEGER USING COMPRESSION bitpacking, -- The size of its result; 0 if unknown.
    lines_added INTEGER USING COMPRESSION bitpacking, -- Lines that it added to files.
    lines_removed INTEGER USING COMPRESSION bitpacking -- Lines that it removed from files.
);

-- Schema 1 kept a call's MCP server only as a part of the tool's name.
CREATE MACRO internal.mcp_server(tool, server) AS coalesce(server, nullif(regexp_extract(tool, '^mcp__(.+?)__', 1), ''));

-- The rows of the views quota_readings, limit_hits and commits.
CREATE TABLE internal.counted_details (
    session_no INTEGER USING COMPRESSION rle, -- The owner's serial.
    place_no INTEGER USING COMPRESSION rle, -- The place's serial.
    time TIMESTAMP USING COMPRESSION bitpacking, -- When.
    type VARCHAR, -- quota_reading, limit_hit or commit.
    name VARCHAR, -- The limit, or the commit's hash.
    window_minutes INTEGER, -- The length of a limit's window; 0 if not recorded.
    used_percent DOUBLE, -- How much of the window was used.
    resets_at TIMESTAMP -- When the window resets.
);

-- The rows of the intervals view.
CREATE TABLE internal.counted_intervals (
    session_no INTEGER USING COMPRESSION rle, -- The owner's serial.
    place_no INTEGER USING COMPRESSION rle, -- The place's serial.
    time TIMESTAMP USING COMPRESSION bitpacking, -- Its end.
    start_time TIMESTAMP USING COMPRESSION bitpacking, -- Its start.
    longest_gap_ms BIGINT USING COMPRESSION bitpacking, -- The longest gap in it.
    key BIGINT USING COMPRESSION uncompressed -- The key of the row that ends it.
);

-- A run of a file's rows that another row owns.
CREATE TABLE internal.counted_copies (
    observation_key BIGINT, -- The session and file.
    pass INTEGER, -- The file's pass.
    row_number INTEGER, -- The first row.
    last_row_number INTEGER, -- The last row.
    owner_no INTEGER -- The serial of the session that owns them.
);

-- Responses, with the numbers of sessions and of internal.places.
CREATE VIEW internal.owned_usage AS
SELECT r.* REPLACE (s.no AS session_no, p.no AS place_no)
FROM internal.counted_usage r
JOIN internal.session_memos s ON s.serial = r.session_no
JOIN internal.place_serials p ON p.serial = r.place_no;

-- Tool calls, with the numbers of sessions and of internal.places.
CREATE VIEW internal.owned_tool_calls AS
SELECT r.* REPLACE (s.no AS session_no, p.no AS place_no)
FROM internal.counted_tool_calls r
JOIN internal.session_memos s ON s.serial = r.session_no
JOIN internal.place_serials p ON p.serial = r.place_no;

-- Intervals, with the numbers of sessions and of internal.places.
CREATE VIEW internal.owned_intervals AS
SELECT r.* REPLACE (s.no AS session_no, p.no AS place_no)
FROM internal.counted_intervals r
JOIN internal.session_memos s ON s.serial = r.session_no
JOIN internal.place_serials p ON p.serial = r.place_no;

-- Details, with the numbers of sessions and of internal.places.
CREATE VIEW internal.owned_details AS
SELECT r.* REPLACE (s.no AS session_no, p.no AS place_no)
FROM internal.counted_details r
JOIN internal.session_memos s ON s.serial = r.session_no
JOIN internal.place_serials p ON p.serial = r.place_no;

-- Runs of copied rows, with the numbers of sessions.
CREATE VIEW internal.inherited_rows AS
SELECT r.* REPLACE (s.no AS owner_no)
FROM internal.counted_copies r
JOIN internal.session_memos s ON s.serial = r.owner_no;

-- One row of one file. Filter on is_copy to count each event once.
CREATE VIEW events AS
SELECT
    e.observation_key, -- The observation.
    t.session_id, -- The session of the file that has the row.
    coalesce(s.id, t.session_id) AS owner_session_id, -- The session that the event counts in.
    i.owner_no IS NOT NULL AS is_copy, -- Whether an earlier row has the same key.
    t.present AND e.pass = o.pass AS present, -- Whether the row is still in its file.
    o.provider, -- The client that wrote it.
    e.row_number, -- Counts lines that are not blank, from 1.
    e.key, -- Event key: the same in every copy.
    e.time, -- The row's time.
    k.type, -- The client's row type.
    k.subtype, -- The type within that type.
    k.role, -- Role.
    e.flags & 2 > 0 AS is_prompt, -- Whether it is a prompt, as opposed to a tool result or a note by the client.
    c.cwd, -- Working directory, as written in this file.
    c.branch, -- Git branch.
    c.model, -- The model in force.
    e.byte_offset, -- Position in the file, unpacked.
    e.byte_count, -- Length, without the line ending.
    printf('%016x', e.content_hash) AS content_hash, -- XXH3 of its bytes, in hex.
    c.tier, -- Price tier, such as fast or priority; NULL for the standard one.
    c.region, -- Where the request was served.
    c.biller, -- Who billed the request.
    c.skill, -- The skill or slash command that the work is attributed to.
    c.agent_type, -- The type of agent.
    c.entry, -- How the client was started.
    c.effort, -- Reasoning effort.
    c.client_version, -- The version of the client.
    c.cache_miss_reason -- The cause that the server gave for a cache miss.
FROM internal.events e
JOIN internal.observations o ON o.key = e.observation_key
JOIN internal.observation_totals t ON t.key = e.observation_key
JOIN internal.kinds k ON k.no = e.kind_id
JOIN internal.contexts c ON c.no = e.context_id
LEFT JOIN internal.inherited_rows i ON i.observation_key = e.observation_key AND i.pass = e.pass
    AND e.row_number BETWEEN i.row_number AND i.last_row_number
LEFT JOIN sessions s ON s.no = i.owner_no;

-- One response, counted once.
CREATE VIEW usage AS
SELECT
    u.key, -- The response.
    s.id AS session_id, -- The session that made the request.
    s.provider, -- The client.
    u.time, -- When.
    p.host, -- The first by name of the machines that have it.
    p.folder, -- The folder that it was first written in.
    p.project, -- That folder's project at the time.
    p.branch, -- Git branch.
    p.model, -- Model.
    u.input, -- Input tokens, without cache.
    u.output, -- Output tokens, with reasoning.
    u.cache_read, -- Tokens read from the cache.
    u.cache_write, -- Tokens written to the cache.
    u.cache_write_1h, -- The part of cache_write that was cached for an hour.
    nullif(u.client_cost, 0) AS client_cost, -- The client's own estimate in US dollars.
    u.whole_session, -- Whether it is a total for the whole session, with no exact time.
    u.ledger_only, -- Whether no file holds it any more.
    u.partial, -- Whether it is known to lack a part of what was billed.
    nullif(u.reasoning, 0) AS reasoning, -- The part of output that was reasoning.
    nullif(u.web_searches, 0) AS web_searches, -- Searches that the server ran.
    nullif(u.context_window, 0) AS context_window, -- The model's limit in tokens.
    nullif(u.cache_miss_tokens, 0) AS cache_miss_tokens, -- Tokens lost to a cache miss; NULL without one.
    internal.cache_miss_cause(u.cache_miss_cause, p.cache_miss_reason) AS cache_miss_cause, -- cache_miss_reason; else model_change, compaction, expired or unknown.
    p.tier, -- Price tier, such as fast or priority; NULL for the standard one.
    p.region, -- Where the request was served.
    p.biller, -- Who billed the request.
    p.skill, -- The skill or slash command that the work is attributed to.
    p.agent_type, -- The type of agent.
    p.entry, -- How the client was started.
    p.effort, -- Reasoning effort.
    p.client_version, -- The version of the client.
    p.cache_miss_reason -- The cause that the server gave for a cache miss.
FROM internal.owned_usage u
JOIN sessions s ON s.no = u.session_no
JOIN internal.places p ON p.no = u.place_no;

-- One tool call, counted once.
CREATE VIEW tool_calls AS
SELECT
    s.id AS session_id, -- The session that made the call.
    s.provider, -- The client.
    c.time, -- When.
    p.project, -- The project.
    p.model, -- Model.
    k.type AS tool, -- The tool's name.
    c.failed, -- Whether the client recorded a failure.
    internal.mcp_server(k.type, k.subtype) AS server, -- The tool's MCP server.
    nullif(c.duration_ms, 0) AS duration_ms, -- The client's figure, else the time from the call to its result.
    nullif(c.result_bytes, 0) AS result_bytes, -- The size of its result.
    if(c.lines_added > 0 OR c.lines_removed > 0, c.lines_added, NULL) AS lines_added, -- Lines added to files; NULL if no change is recorded.
    if(c.lines_added > 0 OR c.lines_removed > 0, c.lines_removed, NULL) AS lines_removed, -- Lines removed from files, likewise.
    p.host, -- The first by name of the machines that have it.
    p.folder, -- The folder that it was first written in.
    p.branch, -- Git branch.
    p.tier, -- Price tier, such as fast or priority; NULL for the standard one.
    p.region, -- Where the request was served.
    p.biller, -- Who billed the request.
    p.skill, -- The skill or slash command that the work is attributed to.
    p.agent_type, -- The type of agent.
    p.entry, -- How the client was started.
    p.effort, -- Reasoning effort.
    p.client_version -- The version of the client.
FROM internal.owned_tool_calls c
JOIN sessions s ON s.no = c.session_no
JOIN internal.places p ON p.no = c.place_no
JOIN internal.kinds k ON k.no = c.kind_id;

-- A gap between a session's rows, or a run of gaps of at most a minute each. It is active time when
-- longest_gap_seconds is within the idle limit.
CREATE VIEW intervals AS
SELECT
    s.id AS session_id, -- The session that owns the later row.
    s.provider, -- The client.
    i.start_time, -- Its start.
    i.time AS end_time, -- Its end.
    i.longest_gap_ms / 1000 AS longest_gap_seconds, -- The longest gap in it.
    p.host, -- The first by name of the machines that have the later row.
    p.folder, -- The folder that the later row was first written in.
    p.project, -- That folder's project at the time.
    p.branch, -- Git branch.
    p.model, -- The model in force.
    p.tier, -- Price tier, such as fast or priority; NULL for the standard one.
    p.region, -- Where the request was served.
    p.biller, -- Who billed the request.
    p.skill, -- The skill or slash command that the work is attributed to.
    p.agent_type, -- The type of agent.
    p.entry, -- How the client was started.
    p.effort, -- Reasoning effort.
    p.client_version -- The version of the client.
FROM internal.owned_intervals i
JOIN sessions s ON s.no = i.session_no
JOIN internal.places p ON p.no = i.place_no;
