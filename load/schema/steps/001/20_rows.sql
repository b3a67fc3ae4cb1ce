-- What was in force when a row was written.
CREATE TABLE internal.contexts (
    no INTEGER, -- The number that rows refer to.
    cwd VARCHAR, -- Working directory, as written.
    branch VARCHAR, -- Git branch.
    model VARCHAR -- Model.
);

-- A row's type and role, or a tool's name.
CREATE TABLE internal.kinds (
    no INTEGER, -- The number that rows refer to.
    type VARCHAR, -- Row type or tool name, if it is one word of ASCII; else "unknown".
    subtype VARCHAR, -- The type within that type.
    role VARCHAR -- Role.
);

-- One row of one file, copies included.
CREATE TABLE internal.events (
    observation_key BIGINT USING COMPRESSION rle, -- The session and file.
    pass INTEGER USING COMPRESSION rle, -- The file's pass that read it. A row of an earlier pass has left the file.
    row_number INTEGER USING COMPRESSION bitpacking, -- Counts lines that are not blank, from 1.
    key BIGINT USING COMPRESSION uncompressed, -- Event key: the same in every copy.
    time TIMESTAMP USING COMPRESSION bitpacking, -- The row's time.
    context_id INTEGER USING COMPRESSION rle, -- Folder, branch and model.
    flags UTINYINT USING COMPRESSION bitpacking, -- 1 message, 2 prompt, 4 compaction, 8 re-stamped, 16 no activity, 32 follows a removed row.
    kind_id INTEGER USING COMPRESSION bitpacking, -- Type and role.
    byte_count INTEGER USING COMPRESSION bitpacking, -- Length, without the line ending.
    byte_offset BIGINT USING COMPRESSION bitpacking, -- Position in the file, unpacked.
    content_hash BIGINT USING COMPRESSION uncompressed -- XXH3 of its bytes.
);

-- One usage record of one file, copies included.
CREATE TABLE internal.usage (
    observation_key BIGINT USING COMPRESSION rle, -- The session and file.
    pass INTEGER USING COMPRESSION rle, -- The file's pass that read it.
    row_number INTEGER USING COMPRESSION bitpacking, -- The row that has it.
    key BIGINT USING COMPRESSION uncompressed, -- The same for every record of one response.
    time TIMESTAMP USING COMPRESSION bitpacking, -- The row's time.
    context_id INTEGER USING COMPRESSION rle, -- Folder, branch and model.
    input BIGINT USING COMPRESSION bitpacking, -- Input tokens, without cache.
    output BIGINT USING COMPRESSION bitpacking, -- Output tokens, with reasoning.
    cache_read BIGINT USING COMPRESSION bitpacking, -- Tokens read from the cache.
    cache_write BIGINT USING COMPRESSION bitpacking, -- Tokens written to the cache.
    cache_write_1h BIGINT USING COMPRESSION bitpacking, -- The part of cache_write that was cached for an hour.
    client_cost DOUBLE USING COMPRESSION rle, -- The client's estimate in US dollars; 0 without one.
    whole_session BOOLEAN USING COMPRESSION rle, -- Whether it is a total for the whole session.
    family_key BOOLEAN USING COMPRESSION rle -- Whether the key is unique only among related sessions.
);

-- A tool call in one file, or the news that it failed.
CREATE TABLE internal.tools (
    observation_key BIGINT USING COMPRESSION rle, -- The session and file.
    pass INTEGER USING COMPRESSION rle, -- The file's pass that read it.
    row_number INTEGER USING COMPRESSION bitpacking, -- The row that has it.
    key BIGINT USING COMPRESSION uncompressed, -- The same for every record of one call.
    time TIMESTAMP USING COMPRESSION bitpacking, -- The row's time.
    context_id INTEGER USING COMPRESSION rle, -- Folder, branch and model.
    kind_id INTEGER USING COMPRESSION bitpacking, -- The tool's name.
    failed BOOLEAN USING COMPRESSION rle -- True for the news of a failure.
);
