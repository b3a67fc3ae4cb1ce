-- What one observation's rows come to, kept so that a run need not read them again.
CREATE TABLE internal.row_summaries (
    observation_key BIGINT USING COMPRESSION uncompressed, -- The session and file.
    event_count INTEGER USING COMPRESSION bitpacking, -- Rows.
    timed_event_count INTEGER USING COMPRESSION bitpacking, -- Rows with a time.
    first_event_at TIMESTAMP USING COMPRESSION bitpacking, -- Its first row.
    last_event_at TIMESTAMP USING COMPRESSION bitpacking, -- Its last row.
    first_model VARCHAR, -- The first model that a row names.
    cwds JSON, -- The working directories that its rows name.
    has_usage BOOLEAN USING COMPRESSION rle, -- Whether it has a usage record.
    has_cache_reads BOOLEAN USING COMPRESSION rle, -- Whether one of those read from the cache.
    total_keys JSON, -- The keys of its usage records that are for a whole session.
    fingerprint BIGINT USING COMPRESSION uncompressed, -- A hash of the counts and passes of its rows.
    group_key BIGINT USING COMPRESSION rle -- The same for all observations that shared keys connect; 0 without any.
);

-- What is kept of a session, so that a run need not count it again.
CREATE TABLE internal.session_memos (
    no INTEGER USING COMPRESSION bitpacking, -- The session.
    serial INTEGER USING COMPRESSION bitpacking, -- Its number in the counted tables, until it is counted again.
    input_hash BIGINT USING COMPRESSION uncompressed, -- A hash of the cluster of sessions that it was counted with.
    last_message_key BIGINT USING COMPRESSION uncompressed, -- The last message in its best file; 0 without one.
    last_message_time TIMESTAMP USING COMPRESSION bitpacking, -- That message's time.
    recovered_parent_id VARCHAR, -- The session whose history it begins with, if no file names a parent.
    recovered_relation VARCHAR, -- How it came from that session.
    recovered_time TIMESTAMP USING COMPRESSION rle -- When.
);

-- The lasting number of a place.
CREATE TABLE internal.place_serials (
    no INTEGER, -- The row of internal.places.
    serial INTEGER -- Its number in the counted tables.
);

-- A place in which a session owns something.
CREATE TABLE internal.visits (
    session_no INTEGER USING COMPRESSION bitpacking, -- The session.
    place_no INTEGER USING COMPRESSION bitpacking, -- The place.
    first_time TIMESTAMP USING COMPRESSION bitpacking, -- The start of its first interval there.
    last_time TIMESTAMP USING COMPRESSION bitpacking, -- The end of its last.
    is_active BOOLEAN USING COMPRESSION rle -- Whether it has a response or active time there.
);

-- A message in a session's best file that is some session's last.
CREATE TABLE internal.held_endings (
    session_no INTEGER USING COMPRESSION bitpacking, -- The session that has it.
    message_key BIGINT USING COMPRESSION uncompressed -- Its event key.
);
