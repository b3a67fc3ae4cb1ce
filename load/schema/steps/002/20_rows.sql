-- A default must be a plain literal. DuckDB reads false as a cast, and would then update every row.

ALTER TABLE internal.contexts ADD COLUMN tier VARCHAR; -- Price tier, such as fast or priority; NULL for the standard one.
ALTER TABLE internal.contexts ADD COLUMN region VARCHAR; -- Where the request was served.
ALTER TABLE internal.contexts ADD COLUMN biller VARCHAR; -- Who billed the request.
ALTER TABLE internal.contexts ADD COLUMN skill VARCHAR; -- The skill or slash command that the work is attributed to.
ALTER TABLE internal.contexts ADD COLUMN agent_type VARCHAR; -- The type of the sub-agent.
ALTER TABLE internal.contexts ADD COLUMN entry VARCHAR; -- How the client was started.
ALTER TABLE internal.contexts ADD COLUMN effort VARCHAR; -- Reasoning effort.
ALTER TABLE internal.contexts ADD COLUMN client_version VARCHAR; -- The version of the client.
ALTER TABLE internal.contexts ADD COLUMN cache_miss_reason VARCHAR; -- The cause that the server gave for a cache miss.

ALTER TABLE internal.events ADD COLUMN parser_version INTEGER DEFAULT 0; -- The version of the parser that read it; 0 in schema 1.

ALTER TABLE internal.usage ADD COLUMN reasoning BIGINT DEFAULT 0; -- The part of output that was reasoning; 0 if not recorded.
ALTER TABLE internal.usage ADD COLUMN web_searches INTEGER DEFAULT 0; -- Searches that the server ran.
ALTER TABLE internal.usage ADD COLUMN context_window INTEGER DEFAULT 0; -- The model's limit in tokens; 0 if not recorded.
ALTER TABLE internal.usage ADD COLUMN partial BOOLEAN DEFAULT 0; -- Whether it is known to lack a part of what was billed.

ALTER TABLE internal.tools ADD COLUMN succeeded BOOLEAN DEFAULT 0; -- True for a result that is no failure.
ALTER TABLE internal.tools ADD COLUMN duration_ms INTEGER DEFAULT 0; -- The client's figure for how long the call took; 0 without one.
ALTER TABLE internal.tools ADD COLUMN result_bytes INTEGER DEFAULT 0; -- The size of the result; 0 if not recorded.
ALTER TABLE internal.tools ADD COLUMN lines_added INTEGER DEFAULT 0; -- Lines that the call added to files.
ALTER TABLE internal.tools ADD COLUMN lines_removed INTEGER DEFAULT 0; -- Lines that the call removed from files.

-- A fact that only a few rows have, as one file has it.
CREATE TABLE internal.details (
    observation_key BIGINT USING COMPRESSION rle, -- The session and file.
    pass INTEGER USING COMPRESSION rle, -- The file's pass that read it.
    row_number INTEGER USING COMPRESSION bitpacking, -- The row that has it.
    key BIGINT USING COMPRESSION uncompressed, -- The same in every copy.
    time TIMESTAMP USING COMPRESSION bitpacking, -- The row's time.
    context_id INTEGER USING COMPRESSION rle, -- What was in force.
    type VARCHAR, -- quota_reading, limit_hit, compaction, commit or client_total.
    name VARCHAR, -- The limit, the compaction's trigger, the commit's hash, or what the total includes.
    window_minutes INTEGER, -- The length of a limit's window.
    used_percent DOUBLE, -- How much of the window was used.
    resets_at TIMESTAMP, -- When the window resets.
    tokens BIGINT, -- The context before a compaction, or the client's running total.
    tokens_after BIGINT, -- The context after a compaction.
    cost DOUBLE -- The client's running cost in US dollars.
);
