-- What time and tokens are credited to.
CREATE TABLE projects (
    key VARCHAR, -- A stable name, or a folder's path.
    name VARCHAR, -- A name to show. It need not be unique.
    kind VARCHAR, -- identity, repository or folder.
    repo_identity_id VARCHAR, -- Its row of repo_identities, if it has one.
    session_count INTEGER, -- Sessions that worked in it. A sub-agent counts as the session that it works for.
    providers JSON, -- The clients of those sessions.
    folders JSON, -- The folders that it was worked on in.
    history JSON -- For each folder, earliest first: folder, first, last, sessions, repository, top and rootCommit.
);

-- A project that repo-identities.jsonl names. Records that share a stable name are one.
CREATE TABLE repo_identities (
    id VARCHAR, -- The id that the sidecar gives it, or one made from its stable name.
    stable_name VARCHAR, -- The key of its project.
    display_name VARCHAR, -- A name to show.
    description VARCHAR, -- What the sidecar says it is.
    confidence VARCHAR, -- manual, unless the sidecar says otherwise; observed for a scan.
    metadata JSON -- Further fields of the sidecar's line.
);

-- Where a repo identity lived, and when.
CREATE TABLE repo_observations (
    id VARCHAR, -- Stable id.
    repo_identity_id VARCHAR, -- The identity.
    path VARCHAR, -- A folder, with all below it.
    bucket VARCHAR, -- The name of the folder that holds the sessions of such a folder.
    remote_url VARCHAR, -- A git remote, without credentials.
    valid_from TIMESTAMP, -- From when; NULL for always.
    valid_to TIMESTAMP, -- Up to but not at when; NULL for always.
    confidence VARCHAR, -- manual, unless the sidecar says otherwise; observed for a scan, github-api for an enrichment.
    evidence JSON, -- What the sidecar says it rests on.
    metadata JSON -- Further fields of the sidecar's line.
);

-- Something that happened to a project, from repo-identities.jsonl or a manifest. It changes no total.
CREATE TABLE repo_events (
    id VARCHAR, -- Stable id.
    event_type VARCHAR, -- rename, move, swap, fork, archive, superseded_by, alias, distinct, or free text.
    repo_identity_id VARCHAR, -- The identity, if one is named.
    related_repo_identity_id VARCHAR, -- The other identity, if one is named.
    from_path VARCHAR, -- The old folder.
    to_path VARCHAR, -- The new folder.
    time TIMESTAMP, -- When.
    confidence VARCHAR, -- manual, unless the sidecar says otherwise; a manifest's own.
    source VARCHAR, -- repo-identities.jsonl, or the program that moved the repository.
    manual_review_required BOOLEAN, -- Whether a person has yet to confirm it.
    summary VARCHAR, -- What happened, in words.
    evidence JSON, -- What the sidecar says it rests on.
    metadata JSON, -- Further fields of the sidecar's line.
    relocation_key BIGINT -- Internal: the manifest record behind it; 0 without one.
);
