-- What each derived table held when it was last written.
CREATE TABLE internal.digests (
    name VARCHAR, -- The table.
    chunks JSON -- A hash for each chunk of its rows.
);

-- When the tables were last packed, in one row.
CREATE TABLE internal.upkeep (
    unpacked_updates BIGINT -- The updates since then.
);
