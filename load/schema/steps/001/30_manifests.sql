-- One line of a relocation manifest. It stays when the line is gone.
CREATE TABLE internal.relocations (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Physical line, from 1.
    key BIGINT, -- Identifies the record across edits and copies of its file.
    provider VARCHAR, -- The client whose session was moved.
    time TIMESTAMP, -- When.
    relation VARCHAR, -- relocation, branch or repo_move.
    from_cwd VARCHAR, -- The old folder.
    to_cwd VARCHAR, -- The new folder.
    source_path VARCHAR, -- The file that was copied, as written.
    destination_path VARCHAR, -- The copy, as written.
    source_ref VARCHAR, -- Last folder and name of source_path.
    destination_ref VARCHAR, -- Last folder and name of destination_path.
    source_session_id VARCHAR, -- The client's id of the source.
    destination_session_id VARCHAR, -- The client's id of the copy.
    parent_path VARCHAR, -- The parent that the manifest names.
    replacements BIGINT, -- How often the old folder was replaced in the copy; -1 if not recorded.
    mode VARCHAR, -- move, diverge or branch.
    operation VARCHAR, -- The mover's name for the operation.
    tool VARCHAR, -- The program that moved it.
    batch_id VARCHAR, -- Shared by the moves of one batch.
    source_repo VARCHAR, -- A moved repository's old path.
    target_repo VARCHAR, -- A moved repository's new path.
    confidence VARCHAR, -- authoritative, unless the record was inferred.
    source_lines BIGINT, -- The source's lines at the time; 0 if not recorded.
    source_bytes BIGINT -- The source's size at the time; 0 if not recorded.
);

-- A name that a person gave to a chain of moved sessions. It stays when the line is gone.
CREATE TABLE internal.lineage_names (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Physical line, from 1.
    key BIGINT, -- Identifies the record across edits and copies of its file.
    provider VARCHAR, -- The client whose sessions are named.
    name VARCHAR, -- The name.
    root_path VARCHAR, -- The first file of the chain.
    current_path VARCHAR, -- The file that was current.
    root_ref VARCHAR, -- Last folder and name of root_path.
    current_ref VARCHAR, -- Last folder and name of current_path.
    session_id VARCHAR, -- The client's session id.
    created TIMESTAMP, -- When it was first given.
    updated TIMESTAMP, -- When it was last changed.
    tool VARCHAR -- The program that wrote it.
);

-- A title that a client keeps outside the transcript. Empty without --titles.
CREATE TABLE internal.titles (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Physical line, from 1.
    key BIGINT, -- Identifies the record across edits and copies of its file.
    provider VARCHAR, -- The client.
    identity VARCHAR, -- The session.
    title VARCHAR -- The title.
);
