CREATE SCHEMA compat;

CREATE MACRO internal.public_id(prefix, a, b := NULL, c := NULL) AS concat(prefix, '_', left(sha256(concat_ws(chr(0), a, b, c)), 16));
CREATE MACRO internal.iso(moment) AS strftime(moment, '%Y-%m-%dT%H:%M:%S.%gZ');
CREATE MACRO internal.json_text(fields) AS json_merge_patch('{}', to_json(fields))::VARCHAR;

-- What the schema compat calls a session: an observation, or a path that is only named.
CREATE VIEW internal.compat_files AS
WITH named AS (
    SELECT *, CASE WHEN contains(path, '/Macintosh HD/')
        THEN internal.public_id('source', 'backup-snapshot', 'backup_snapshot', split_part(path, '/Macintosh HD/', 1))
        ELSE internal.public_id('source', provider, 'live_sessions', parse_dirpath(parse_dirpath(path))) END AS source_id
    FROM main.sessions WHERE observation_key = 0
), files AS (
    SELECT o.key, o.id, o.session_alias, o.source_id, o.session_id, o.provider, o.provider_session_id, o.agent_id, o.host, o.path, o.root_kind,
        o.present, f.host IS NULL AS is_local, o.cwd, o.born, o.first_event_at, o.last_event_at, o.event_count, o.line_count,
        o.size, o.modified_at, o.sha256
    FROM internal.full_observations o JOIN internal.files f ON f.key = o.file_key
    UNION ALL BY NAME
    SELECT 0 AS key, internal.public_id('obs', source_id, path) AS id, internal.public_id('session', provider, path) AS session_alias,
        source_id, id AS session_id, provider, provider_session_id, host, path, false AS present, false AS is_local,
        0 AS event_count, 0 AS line_count
    FROM named
), ranked AS (
    SELECT *, concat(path, '#', session_id, '@', host) AS own_key,
        row_number() OVER (PARTITION BY path ORDER BY is_local DESC, present DESC, first_event_at NULLS FIRST, session_id, host) AS rank
    FROM files
)
SELECT
    f.* EXCLUDE (id, session_alias, own_key, rank, is_local, cwd),
    if(f.rank = min(f.rank) OVER (PARTITION BY f.session_alias), f.session_alias, internal.public_id('session', f.provider, f.own_key)) AS alias,
    if(f.rank = 1, f.id, internal.public_id('obs', f.source_id, f.own_key)) AS observation_id,
    if(f.rank = 1, f.path, f.own_key) AS canonical_key,
    f.id AS ledger_observation_id,
    coalesce(f.cwd, s.folder) AS cwd,
    f.key = s.observation_key AS is_best,
    s.no, s.title, s.thread_id, s.project
FROM ranked f JOIN main.sessions s ON s.id = f.session_id;

-- The rows of compat.events, with a position to read them in pages by.
CREATE VIEW internal.compat_events AS
SELECT e.rowid AS position, internal.public_id('event', f.alias, e.row_number::VARCHAR, e.key::VARCHAR) AS id, f.alias AS session_id,
    f.observation_id, f.source_id, f.provider, NULL::VARCHAR AS provider_event_id, coalesce(k.type, k.role, 'unknown') AS event_type,
    internal.iso(e.time) AS timestamp, e.row_number AS ordinal, e.row_number, k.role, NULL::VARCHAR AS tool_name, e.byte_offset, e.byte_count,
    NULL::VARCHAR AS content_sha256, '{"privacyStatus":"metadata-only"}' AS metadata_json
FROM internal.events e
JOIN internal.compat_files f ON f.key = e.observation_key
JOIN internal.kinds k ON k.no = e.kind_id;

-- The manifests' records, without repeats.
CREATE VIEW internal.compat_moves AS
SELECT DISTINCT ON (key) *, {operationType: operation, tool: tool, mode: mode, batchId: batch_id, sourceRepo: source_repo, targetRepo: target_repo} AS how
FROM internal.relocations ORDER BY key, time, path, line;

-- The manifests and sidecars that said something, and the folders of manual exports.
CREATE VIEW internal.compat_sidecars AS
SELECT *, internal.public_id('source', provider, kind, path) AS id FROM (
    SELECT provider, 'relocation_manifest' AS kind, path FROM internal.relocations
    UNION SELECT provider, 'lineage_name_sidecar', path FROM internal.lineage_names
    UNION SELECT 'manual-curation', 'manual_overlay', path FROM internal.overlays
    UNION SELECT 'manual-curation', 'observation_mark_sidecar', path FROM internal.mark_notes
    UNION SELECT 'manual-curation', 'curated_report', path FROM internal.backup_evidence
    UNION SELECT 'manual-curation', 'manual_session_exports', root FROM main.manual_exports
    UNION SELECT 'manual-curation', 'repo_identity_sidecar', path FROM internal.repo_notes WHERE EXISTS (FROM main.repo_identities)
);

-- The compactions of a session, with its file.
CREATE VIEW internal.compat_compactions AS
SELECT f.*, c.* EXCLUDE (session_id), internal.json_text({eventCount: c.count, firstCompactionAt: internal.iso(c.first),
    lastCompactionAt: internal.iso(c.last), privacyStatus: 'metadata-only'}) AS facts
FROM (SELECT session_id, count(*) AS count, min(time) AS first, max(time) AS last FROM main.compactions GROUP BY ALL) c
JOIN internal.compat_files f ON f.session_id = c.session_id AND f.is_best;
