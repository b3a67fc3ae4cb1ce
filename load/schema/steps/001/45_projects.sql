-- The git repository that a folder was last seen in.
CREATE TABLE internal.checkouts (
    host VARCHAR, -- The machine; NULL for this one.
    folder VARCHAR, -- A folder that a session ran in.
    top VARCHAR, -- The work tree that holds it; NULL for the home directory.
    root VARCHAR, -- The repository's main work tree.
    remote_url VARCHAR, -- Its remote, without credentials.
    root_commit VARCHAR, -- Its first commit; NULL while it has none, unknown when git could not tell.
    is_inferred BOOLEAN -- Whether the folder was gone, and only the repository around it was seen.
);

-- One valid line of repo-identities.jsonl.
CREATE TABLE internal.repo_notes (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Physical line, from 1.
    key BIGINT, -- Identifies the record across edits and copies of its file.
    content JSON -- Its known fields, without credentials.
);
