-- A folder that sessions were found in, or a manifest or sidecar that said something. A folder is
-- found as that part of a file's path which hashes to the file's source id.
CREATE VIEW compat.sources AS
WITH used AS (
    SELECT source_id AS id, any_value({provider: provider, parts: string_split(path, '/')}) AS file,
        min(first_event_at) AS first, max(last_event_at) AS last
    FROM internal.compat_files GROUP BY ALL
), guessed AS (
    SELECT id, first, last, if(kind = 'backup_snapshot', 'backup-snapshot', file.provider) AS provider, kind,
        array_to_string(file.parts[:depth], '/') AS uri
    FROM used, unnest(range(1, len(file.parts) + 1)) d(depth),
        unnest(['live_sessions', 'session_archive', 'backup_snapshot']) k(kind)
)
SELECT
    id, -- Path-hashed id.
    provider, -- The client, backup-snapshot or manual-curation.
    kind, -- live_sessions, session_archive, backup_snapshot, or the kind of sidecar.
    uri, -- Its path.
    parse_filename(uri) AS label, -- The last part of its path.
    internal.iso(first) AS first_observed_at, -- The first row of its files.
    internal.iso(last) AS last_observed_at, -- The last row of its files.
    '{}' AS metadata_json -- Empty.
FROM (
    FROM guessed WHERE id = internal.public_id('source', provider, kind, uri)
    UNION ALL BY NAME SELECT id, provider, kind, path AS uri FROM internal.compat_sidecars
);

-- The run that last changed the store.
CREATE VIEW compat.import_runs AS
SELECT
    internal.public_id('run', 'astore') AS id, -- Always the same.
    NULL::VARCHAR AS source_id, -- NULL: a run reads all sources.
    internal.iso(updated_at) AS started_at, -- When the store last changed.
    internal.iso(updated_at) AS finished_at, -- The same.
    'astore' AS tool, -- astore.
    'ok' AS status, -- ok: a run that fails leaves no trace.
    internal.json_text({
        sessions: (SELECT count(*) FROM internal.compat_files),
        manifestRecords: (SELECT count(DISTINCT key) FROM internal.relocations),
        overlayRecords: (SELECT count(*) FROM internal.overlays),
        problems: (SELECT count(*) FROM main.problems)
    }) AS stats_json, -- The counts of sessions, moves, overlays and problems.
    NULL::VARCHAR AS notes -- NULL.
FROM main.store_info;

-- One session as one file holds it, or a path that a manifest or sidecar names.
CREATE VIEW compat.sessions AS
SELECT
    alias AS id, -- Path-hashed id.
    provider, -- The client.
    provider_session_id, -- The id that the client shows.
    canonical_key, -- The path; for a further session of one path, with #SESSION@HOST.
    internal.iso(first_event_at) AS first_seen_at, -- Its first row.
    internal.iso(last_event_at) AS last_seen_at, -- Its last row.
    internal.iso(coalesce(born, first_event_at)) AS start_timestamp, -- When it was created.
    internal.iso(last_event_at) AS end_timestamp, -- Its last row.
    event_count, -- Rows, copied ones included.
    line_count, -- The file's lines that are not blank.
    coalesce(size, 0) AS byte_count, -- The file's size.
    sha256 AS content_sha256, -- SHA-256 of the file.
    NULL::VARCHAR AS prefix_sha256, -- NULL.
    internal.json_text({
        cwd: cwd, displayName: title, present: present, timestampCoverage: timestamp_coverage,
        ledgerSessionId: f.session_id, repoIdentityId: p.repo_identity_id,
        copyOf: nullif(first_value(alias) OVER (PARTITION BY f.session_id ORDER BY is_primary DESC), alias),
        messageCount: if(is_primary, nullif(message_count, 0), NULL),
        trivial: nullif(is_primary AND f.key <> 0 AND message_count = 0 AND inherited_event_count = 0, false),
        compaction: if(is_primary, c.summary, NULL)
    }) AS metadata_json -- The exports' metadata, without activeTime and visitRowMetrics.
FROM internal.compat_files f
LEFT JOIN main.projects p ON p.key = f.project
LEFT JOIN internal.compat_compactions c ON c.session_id = f.session_id;

-- The file of one row of compat.sessions.
CREATE VIEW compat.session_observations AS
SELECT
    observation_id AS id, -- Path-hashed id.
    alias AS session_id, -- The session.
    source_id, -- The source.
    path, -- The file.
    provider_session_id, -- The id that the client shows.
    NULL::VARCHAR AS observed_at, -- NULL.
    if(root_kind = 'archive', 'external-import', NULL) AS snapshot_label, -- external-import in an archive.
    NULL::VARCHAR AS file_birthtime, -- NULL.
    internal.iso(modified_at) AS file_mtime, -- The file's modification time.
    size AS file_size, -- Its size; NULL if it was never read.
    line_count, -- Its lines that are not blank.
    internal.iso(first_event_at) AS first_event_at, -- Its first row.
    internal.iso(last_event_at) AS last_event_at, -- Its last row.
    sha256 AS content_sha256, -- SHA-256 of the file.
    NULL::VARCHAR AS prefix_sha256, -- NULL.
    internal.json_text({
        cwd: cwd, displayName: title, present: present, timestampCoverage: timestamp_coverage
    }) AS metadata_json -- cwd, displayName, present and timestampCoverage.
FROM internal.compat_files;

-- One row of one file, copies included.
CREATE VIEW compat.events AS
SELECT
    id, -- Stable id.
    session_id, -- The session.
    observation_id, -- Its file.
    source_id, -- The file's source.
    provider, -- The client.
    provider_event_id, -- NULL.
    event_type, -- The client's row type.
    timestamp, -- The row's time.
    ordinal, -- The same as row_number.
    row_number, -- Counts lines that are not blank, from 1.
    role, -- Role.
    tool_name, -- NULL: see main.tool_calls.
    byte_offset, -- Position in the file, unpacked.
    byte_count, -- Length, without the line ending.
    content_sha256, -- NULL: see main.events.content_hash.
    metadata_json -- The privacy status.
FROM internal.compat_events;
