CREATE SCHEMA internal;

-- The store itself, in one row.
CREATE TABLE store_info (
    schema_version INTEGER, -- The last schema step that was applied.
    revision VARCHAR, -- Changes whenever the contents do.
    updated_at TIMESTAMP, -- When the contents last changed.
    host VARCHAR, -- The name of the machine that keeps the store.
    titles BOOLEAN, -- Whether titles are kept that no person is known to have set.
    derived_by VARCHAR, -- Internal: a hash that stands for the program that derived the ledger.
    scanned BIGINT -- Internal: a hash of the paths, sizes and times that the last scan showed; 0 if files must be compared one by one.
);

-- One source file, and how far it has been read.
CREATE TABLE internal.files (
    key BIGINT, -- Hash of host and path.
    host VARCHAR, -- The machine that it is on; NULL for this one.
    path VARCHAR, -- Absolute path.
    root VARCHAR, -- The root that it was found below.
    root_kind VARCHAR, -- live, archive or backup.
    format VARCHAR, -- The format that read it; NULL if none recognised it.
    reader BIGINT, -- Hash of the parser versions and options that it was read with.
    size BIGINT, -- Size in bytes.
    modified_ns BIGINT, -- Modification time, in nanoseconds since the epoch.
    changed_ns BIGINT, -- Status change time, likewise; 0 where the system has none.
    inode BIGINT, -- Inode number; 0 where the system has none.
    companions BIGINT, -- Hash of the sizes and times of the files that are read with it.
    present BOOLEAN, -- False once a scan of its root did not find it.
    unreadable BOOLEAN, -- Whether the last attempt to read it failed.
    has_unread_tail BOOLEAN, -- Whether it ends in a row that is not complete yet.
    pass INTEGER, -- How often it was read from its start.
    line_count INTEGER, -- Lines that are not blank.
    sha256 VARCHAR, -- SHA-256 of its content, unpacked.
    cursor VARCHAR -- Where to go on reading: offsets, hashes, counts, and the folder, branch and model in force.
);

-- What one file says about one session.
CREATE TABLE internal.observations (
    key BIGINT, -- Hash of the file's key and the session's ids.
    file_key BIGINT, -- The file.
    pass INTEGER, -- The last pass of the file that had the session.
    provider VARCHAR, -- The client that wrote it.
    id VARCHAR, -- Path-hashed id of the observation.
    session_alias VARCHAR, -- Path-hashed id of the session.
    source_id VARCHAR, -- Path-hashed id of the root.
    ref VARCHAR, -- Last folder and name of the file.
    resume_args JSON, -- The client's command line that continues the session.
    identity VARCHAR, -- The same wherever the session is found.
    provider_session_id VARCHAR, -- The id that the client shows.
    agent_id VARCHAR, -- A sub-agent's id, where it shares its parent's session id.
    born TIMESTAMP, -- When the session was created.
    cwd VARCHAR, -- The first folder that the file names.
    remote_url VARCHAR, -- The git remote that the client recorded, without credentials.
    client_version VARCHAR, -- The first version of the client that wrote to it.
    title VARCHAR, -- A title that a person set; any title with --titles.
    title_by_user BOOLEAN, -- Whether the format shows that a person set the title.
    is_copy BOOLEAN, -- Whether the file is known to begin as a copy.
    auxiliary BOOLEAN, -- Whether the file only adds to a session that has another.
    relation VARCHAR, -- How the session came from its parent.
    parent_identity VARCHAR, -- The parent, where the file names it by id.
    parent_ref VARCHAR, -- The parent, where the file names it by path.
    parent_evidence VARCHAR, -- The field that names the parent.
    ancestor_identity VARCHAR -- The oldest ancestor that the file names.
);

-- A problem as it was met, also in files that are gone.
CREATE TABLE internal.problems (
    file_key BIGINT, -- The file; 0 for a problem met while looking for files.
    path VARCHAR, -- The file or folder.
    line INTEGER, -- Physical line, from 1; 0 for the whole file.
    code VARCHAR, -- The kind of problem.
    message VARCHAR -- The cause. It never quotes the input.
);
