CREATE SCHEMA compat;

-- The views must work in every DuckDB that docs/schema.md names, and `make e2e` checks that. So they have no lambda,
-- WITH ORDINALITY or struct_insert, and this macro has overloads in place of optional parameters.
CREATE MACRO internal.public_id
    (prefix, a) AS concat(prefix, '_', left(sha256(a), 16)),
    (prefix, a, b) AS concat(prefix, '_', left(sha256(concat_ws(chr(0), a, b)), 16)),
    (prefix, a, b, c) AS concat(prefix, '_', left(sha256(concat_ws(chr(0), a, b, c)), 16));
CREATE MACRO internal.iso(moment) AS strftime(moment, '%Y-%m-%dT%H:%M:%S.%gZ');
-- A struct as JSON text, without its NULL fields.
CREATE MACRO internal.json_text(fields) AS json_merge_patch('{}', to_json(fields))::VARCHAR;

-- What the schema compat calls a session: an observation, or a path that is only named. Of a session's files, the
-- primary one has its counts and edges. Of the sessions of one path, the first keeps the ids made from that path.
CREATE VIEW internal.compat_files AS
WITH unread AS (
    SELECT *, CASE WHEN contains(path, '/Macintosh HD/')
        THEN internal.public_id('source', 'backup-snapshot', 'backup_snapshot', split_part(path, '/Macintosh HD/', 1))
        ELSE internal.public_id('source', provider, 'live_sessions', parse_dirpath(parse_dirpath(path)))
    END AS source_id
    FROM main.sessions WHERE observation_key = 0
), files AS (
    SELECT o.key, o.id, o.session_alias, o.source_id, o.session_id, o.provider, o.provider_session_id, o.agent_id,
        o.host, o.path, o.root_kind, o.present, f.host IS NULL AS is_local, o.cwd, o.born, o.first_event_at,
        o.last_event_at, o.event_count, o.timed_event_count, o.line_count, o.size, o.modified_at, o.sha256
    FROM internal.full_observations o JOIN internal.files f ON f.key = o.file_key
    UNION ALL BY NAME
    SELECT 0 AS key, internal.public_id('obs', source_id, path) AS id,
        internal.public_id('session', provider, path) AS session_alias, source_id, id AS session_id, provider,
        provider_session_id, host, path, false AS present, false AS is_local, 0 AS event_count,
        0 AS timed_event_count, 0 AS line_count
    FROM unread
), ranked AS (
    SELECT *, concat(path, '#', session_id, '@', host) AS own_key, row_number() OVER (
        PARTITION BY path ORDER BY is_local DESC, present DESC, first_event_at NULLS FIRST, session_id, host
    ) AS rank
    FROM files
)
SELECT
    f.* EXCLUDE (id, session_alias, own_key, rank, is_local, cwd),
    if(f.rank = min(f.rank) OVER (PARTITION BY f.session_alias),
        f.session_alias, internal.public_id('session', f.provider, f.own_key)) AS alias,
    if(f.rank = 1, f.id, internal.public_id('obs', f.source_id, f.own_key)) AS observation_id,
    if(f.rank = 1, f.path, f.own_key) AS canonical_key,
    f.id AS ledger_observation_id,
    coalesce(f.cwd, s.folder) AS cwd,
    f.key = s.observation_key AS is_primary,
    {
        timestampedRows: f.timed_event_count,
        totalRows: f.event_count,
        coverage: f.timed_event_count / greatest(f.event_count, 1),
        firstEventAt: internal.iso(f.first_event_at),
        lastEventAt: internal.iso(f.last_event_at),
        source: 'event-row-timestamps'
    } AS timestamp_coverage,
    s.no, s.title, s.thread_id, s.project, s.message_count, s.inherited_event_count
FROM ranked f JOIN main.sessions s ON s.id = f.session_id;

-- The rows of compat.events, with a position to read them in pages by.
CREATE VIEW internal.compat_events AS
SELECT e.rowid AS position, internal.public_id('event', f.alias, e.row_number::VARCHAR, e.key::VARCHAR) AS id,
    f.alias AS session_id, f.observation_id, f.source_id, f.provider, NULL::VARCHAR AS provider_event_id,
    coalesce(k.type, k.role, 'unknown') AS event_type, internal.iso(e.time) AS timestamp, e.row_number AS ordinal,
    e.row_number, k.role, NULL::VARCHAR AS tool_name, e.byte_offset, e.byte_count, NULL::VARCHAR AS content_sha256,
    '{"privacyStatus":"metadata-only"}' AS metadata_json
FROM internal.events e
JOIN internal.compat_files f ON f.key = e.observation_key
JOIN internal.kinds k ON k.no = e.kind_id;

-- The manifests' records, without repeats. operation_json describes the mover's command, and record_json the move.
CREATE VIEW internal.compat_moves AS
WITH moves AS (
    SELECT DISTINCT ON (key) *, internal.json_text({
        operationType: operation, tool: tool, mode: mode, batchId: batch_id,
        sourceRepo: source_repo, targetRepo: target_repo
    }) AS operation_json
    FROM internal.relocations ORDER BY key, time, path, line
), numbered AS (
    SELECT *, row_number() OVER (ORDER BY time NULLS FIRST, key) AS manifest_index FROM moves
)
SELECT *, json_merge_patch(operation_json, internal.json_text({
    manifestIndex: manifest_index, manifestPath: path, fromCwd: from_cwd, toCwd: to_cwd,
    replacements: nullif(replacements, -1), parent: parent_path,
    sourceSessionId: source_session_id, destinationSessionId: destination_session_id,
    sourceLinesAtEvent: nullif(source_lines, 0), sourceBytesAtEvent: nullif(source_bytes, 0)
}))::VARCHAR AS record_json
FROM numbered;

-- The manifests and sidecars that have records, and the folders of manual exports.
CREATE VIEW internal.compat_sidecars AS
SELECT *, internal.public_id('source', provider, kind, path) AS id FROM (
    SELECT provider, 'relocation_manifest' AS kind, path FROM internal.relocations
    UNION SELECT provider, 'lineage_name_sidecar', path FROM internal.lineage_names
    UNION SELECT 'manual-curation', 'manual_overlay', path FROM internal.overlays
    UNION SELECT 'manual-curation', 'observation_mark_sidecar', path FROM internal.mark_notes
    UNION SELECT 'manual-curation', 'curated_report', path FROM internal.backup_evidence
    UNION SELECT 'manual-curation', 'manual_session_exports', root FROM main.manual_exports
    UNION SELECT 'manual-curation', 'repo_identity_sidecar', path FROM internal.repo_notes
        WHERE EXISTS (FROM main.repo_identities)
);

-- The compactions of one session, summed up.
CREATE VIEW internal.compat_compactions AS
SELECT c.session_id, count(*) AS count, max(c.time) AS last, {
    eventCount: count(*), summaryEventCount: count(*),
    compactedLineCount: 0, compactedCharCount: 0, summaryHashes: []::VARCHAR[],
    firstCompactionAt: internal.iso(min(c.time)), lastCompactionAt: internal.iso(max(c.time)),
    sampleLines: list(c.row_number ORDER BY c.rowid)[:20],
    provenance: s.provider || '-session-jsonl', privacyStatus: 'metadata-only'
} AS summary
FROM main.compactions c JOIN main.sessions s ON s.id = c.session_id
GROUP BY c.session_id, s.provider;
