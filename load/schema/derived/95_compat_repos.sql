-- A repository that sessions ran in.
CREATE VIEW compat.repositories AS
SELECT
    internal.public_id('repo', used.repository) AS id, -- Stable id.
    NULL::VARCHAR AS source_id, -- NULL.
    min(used.folder) AS path, -- The first by name of its folders that were worked in.
    used.repository AS name, -- Its stable name.
    NULL::VARCHAR AS remote_url, -- NULL: the name is made from it.
    'git' AS vcs, -- git.
    NULL::VARCHAR AS first_commit_at, -- NULL.
    NULL::VARCHAR AS last_commit_at, -- NULL.
    max(used.rootCommit) AS first_commit, -- Its first commit.
    NULL::VARCHAR AS last_commit, -- NULL.
    '{}' AS metadata_json -- Empty.
FROM (
    SELECT unnest(from_json(history, '[{"folder": "VARCHAR", "repository": "VARCHAR", "rootCommit": "VARCHAR"}]')) AS used
    FROM main.projects
)
WHERE used.repository IS NOT NULL GROUP BY used.repository;

-- A project that repo-identities.jsonl names.
CREATE VIEW compat.repo_identities AS
SELECT
    id, -- The id that the sidecar gives it, or one made from its stable name.
    stable_name, -- The key of its project.
    display_name, -- A name to show.
    description, -- What the sidecar says it is.
    confidence, -- As written; by default manual.
    'repo-identities.jsonl' AS source, -- The sidecar's name.
    coalesce(metadata::VARCHAR, '{}') AS metadata_json -- The line's metadata.
FROM main.repo_identities;

-- Where a repo identity lived, and when.
CREATE VIEW compat.repo_observations AS
SELECT
    id, -- Stable id.
    repo_identity_id, -- The identity.
    path, -- A folder, with all below it.
    bucket, -- The name of the folder that holds the sessions of such a folder.
    remote_url, -- A git remote, without credentials.
    internal.iso(valid_from) AS valid_from, -- From when.
    internal.iso(valid_to) AS valid_to, -- Up to but not at when.
    confidence, -- As written; by default manual.
    'repo-identities.jsonl' AS source, -- The sidecar's name.
    NULL::VARCHAR AS evidence_id, -- NULL.
    json_merge_patch(
        coalesce(metadata, '{}'), internal.json_text({evidence: nullif(evidence, '[]')})
    )::VARCHAR AS metadata_json -- The line's metadata and evidence.
FROM main.repo_observations;

-- Something that happened to a project.
CREATE VIEW compat.repo_events AS
SELECT
    e.id, -- Stable id.
    e.event_type, -- rename, move, swap and so on.
    e.repo_identity_id, -- The identity, if one is named.
    e.related_repo_identity_id, -- The other identity, if one is named.
    e.from_path, -- The old folder.
    e.to_path, -- The new folder.
    internal.iso(e.time) AS timestamp, -- When.
    e.confidence, -- As written; by default manual.
    e.source, -- The sidecar's name, or the program that moved the repository.
    NULL::VARCHAR AS evidence_id, -- NULL.
    e.manual_review_required::INTEGER AS manual_review_required, -- 1 if a person has yet to confirm it.
    e.summary, -- What happened, in words.
    coalesce(m.record_json, json_merge_patch(
        coalesce(e.metadata, '{}'), internal.json_text({evidence: nullif(e.evidence, '[]')})
    )::VARCHAR) AS metadata_json -- The line's metadata and evidence, or the manifest's record of the move.
FROM main.repo_events e LEFT JOIN internal.compat_moves m ON m.key = e.relocation_key;
