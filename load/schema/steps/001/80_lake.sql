-- Something that is kept out of the store, by hash. It stays when its line is gone.
CREATE TABLE internal.tombstones (
    file_key BIGINT, -- The sidecar that it was read from; 0 for one that follows from the exclude setting.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Physical line, from 1.
    key BIGINT, -- The same for every copy of it.
    kind VARCHAR, -- sessions, projects, before, rows or names.
    before TIMESTAMP, -- For projects and before: the time from which rows are kept.
    hashes VARCHAR, -- Base64 of 64-bit hashes.
    excluded BOOLEAN -- Whether it follows from the exclude setting, and goes when that changes.
);

-- What has been let into the store and kept out of it, in one row.
CREATE TABLE internal.intake (
    store_id VARCHAR, -- Random. It tells this store's exports from those of another with the same host name.
    exclusions BIGINT, -- Hash of the excluded folders; 0 without any.
    imports JSON -- For each imported host: its name, the folders and checksums of its exports, and the time of the latest.
);

INSERT INTO internal.intake VALUES (uuid()::VARCHAR, 0, NULL);
