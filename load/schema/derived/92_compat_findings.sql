-- A session's folder, title or keywords, or a name that a person gave it.
CREATE VIEW compat.labels AS
WITH observed AS (
    SELECT alias, source_id, unnest(['cwd', 'display_name', 'keywords']) AS type, unnest([
        cwd, title, array_to_string(list_sort(list_distinct(regexp_extract_all(lower(title), '[\pL\pN]{3,}'))), ', ')
    ]) AS value
    FROM internal.compat_files
), records AS (
    SELECT key, path, false AS is_mark, internal.json_text({
        root: root_path, currentSession: current_path, sessionId: session_id,
        created: internal.iso(created), updated: internal.iso(updated), source: tool, sidecarPath: path
    }) AS metadata
    FROM internal.lineage_names
    UNION ALL SELECT key, path, false, internal.json_text({
        cwd: cwd, source: source, note: nullif(array_to_string(notes::VARCHAR[], '; '), '')
    })
    FROM internal.overlays
    UNION ALL SELECT key, path, true, internal.json_text({reason: reason}) FROM internal.mark_notes
), curated AS (
    SELECT DISTINCT ON (l.id) l.id, f.alias, l.type, l.value, l.confidence, s.id AS source_id,
        json_merge_patch(coalesce(r.metadata, '{}'),
            internal.json_text({observationId: if(r.is_mark, f.observation_id, NULL)}))::VARCHAR AS metadata
    FROM main.labels l
    JOIN internal.compat_files f
        ON f.session_id = l.session_id AND (f.is_primary OR f.ledger_observation_id = l.observation_id)
    LEFT JOIN records r ON r.key = l.note_key
    LEFT JOIN internal.compat_sidecars s ON s.path = r.path
    ORDER BY l.id, f.ledger_observation_id = l.observation_id DESC, f.is_primary DESC, f.alias, r.path DESC
)
SELECT
    id, -- Stable id.
    'session' AS target_type, -- session.
    alias AS target_id, -- The session.
    type AS label_type, -- cwd, display_name, keywords, or a type of main.labels.
    value, -- The label.
    NULL::VARCHAR AS valid_from, -- NULL.
    NULL::VARCHAR AS valid_to, -- NULL.
    confidence, -- observed, derived, or that of the sidecar.
    source_id, -- The source that it was read from.
    NULL::VARCHAR AS evidence_id, -- NULL.
    coalesce(metadata, '{}') AS metadata_json -- Further fields of the sidecar's line.
FROM (
    FROM curated UNION ALL BY NAME
    SELECT internal.public_id('label', alias, type, value) AS id, alias, type, value,
        if(type = 'keywords', 'derived', 'observed') AS confidence,
        if(type = 'keywords', NULL, source_id) AS source_id
    FROM observed WHERE value <> ''
);

-- A finding: compactions, files with the same bytes, presence in a backup, an unmatched mark, or a manual export's link.
CREATE VIEW compat.evidence AS
WITH files AS (
    FROM internal.compat_files
), duplicates AS (
    SELECT alias, provider, sha256, list_sort(list(alias) OVER same) AS aliases
    FROM files WHERE present AND sha256 IS NOT NULL
    WINDOW same AS (PARTITION BY sha256, provider_session_id, agent_id)
), mark_records AS (
    SELECT *, internal.public_id('evidence', 'unmatched-mark',
        concat_ws(chr(0), observation_id, target_path, session_id, mark_type, label, internal.iso(time))) AS id
    FROM internal.mark_notes QUALIFY row_number() OVER (PARTITION BY id ORDER BY path, line) = 1
), found(id, kind, source_id, alias, time, confidence, summary, data) AS (
    SELECT internal.public_id('evidence', 'compaction', alias), 'compaction_summary', source_id, alias, c.last,
        'authoritative', 'Compaction observed in ' || parse_filename(path, 'forward_slash'),
        json_merge_patch(internal.json_text(c.summary),
            internal.json_text({observationId: observation_id, path: path}))::VARCHAR
    FROM internal.compat_compactions c JOIN files USING (session_id) WHERE is_primary
    UNION ALL
    SELECT internal.public_id('evidence', 'duplicate', alias), 'duplicate_session_candidate', NULL, alias, NULL,
        'high', 'The same bytes are in ' || len(aliases) || ' files',
        internal.json_text({contentSha256: sha256, duplicateSessionIds: aliases, providers: [provider]})
    FROM duplicates WHERE len(aliases) > 1
    UNION ALL
    SELECT internal.public_id('evidence', 'backup', name), 'backup_presence', s.id, NULL, NULL,
        'high', 'Backup evidence: ' || name, internal.json_text({
            session: session_path, presentAtBst: present_at, absentAtBst: absent_at,
            fileMtimeUtc: internal.iso(file_modified_at)
        })
    FROM internal.backup_evidence JOIN internal.compat_sidecars s USING (path)
    UNION ALL
    SELECT m.id, 'observation_mark_unmatched', s.id, NULL, time,
        confidence, 'A mark names no known file', internal.json_text({
            markType: mark_type, observationId: observation_id, path: target_path, sessionId: session_id, label: label
        })
    FROM mark_records m JOIN internal.compat_sidecars s USING (path) WHERE key NOT IN (SELECT note_key FROM main.marks)
    UNION ALL
    SELECT internal.public_id('evidence', e.id, alias), 'manual_export_session_link', NULL, alias, NULL,
        'high', 'Named by the manual export ' || parse_filename(e.path, 'forward_slash'),
        internal.json_text({artifactId: e.id, artifactPath: e.path, providerSessionId: provider_session_id})
    FROM (SELECT id, path, unnest(session_ids::VARCHAR[]) AS session_id FROM main.manual_exports) e
    JOIN files USING (session_id) WHERE is_primary
)
SELECT
    id, -- Stable id.
    kind, -- The kind of finding.
    source_id, -- The source that shows it.
    if(alias IS NULL, NULL, 'session') AS target_type, -- session, where it is about one.
    alias AS target_id, -- That session.
    internal.iso(time) AS timestamp, -- When.
    confidence, -- How sure it is.
    summary, -- The finding, in words.
    data AS data_json -- Its details.
FROM found QUALIFY row_number() OVER (PARTITION BY id) = 1;

-- A file's presence in a backup, or its absence, from pre-manifest-lineage.json.
CREATE VIEW compat.backup_observations AS
SELECT
    internal.public_id('backup', name, presence) AS id, -- Stable id.
    s.id AS source_id, -- The file that says so.
    NULL::VARCHAR AS session_observation_id, -- NULL.
    snapshot AS snapshot_label, -- The snapshot, as written.
    NULL::VARCHAR AS snapshot_timestamp, -- NULL.
    coalesce(session_path, name) AS path, -- The session file.
    presence, -- present or absent.
    if(presence = 'present', internal.iso(file_modified_at), NULL) AS file_mtime, -- Its modification time there.
    NULL::VARCHAR AS file_birthtime, -- NULL.
    NULL::BIGINT AS file_size, -- NULL.
    NULL::INTEGER AS line_count, -- NULL.
    internal.json_text({
        session: session_path, presentAtBst: present_at, absentAtBst: absent_at,
        fileMtimeUtc: internal.iso(file_modified_at)
    }) AS metadata_json -- The entry's fields.
FROM (
    SELECT *, unnest(['present', 'absent']) AS presence, unnest([present_at, absent_at]) AS snapshot
    FROM internal.backup_evidence
) e
JOIN internal.compat_sidecars s ON s.path = e.path
WHERE snapshot IS NOT NULL QUALIFY row_number() OVER (PARTITION BY name, presence) = 1;

-- A work burst or a manual export. Active time depends on the idle limit, so only the exports have its artifacts.
CREATE VIEW compat.artifacts AS
WITH burst_members AS (
    SELECT id, unnest(session_ids::VARCHAR[]) AS session_id, generate_subscripts(session_ids::VARCHAR[], 1) AS place
    FROM main.work_bursts
), burst_aliases AS (
    SELECT m.id, list(alias ORDER BY place) AS aliases
    FROM burst_members m JOIN internal.compat_files USING (session_id) WHERE is_primary GROUP BY m.id
), artifacts AS (
    SELECT b.id, 'temporal_work_burst' AS kind, 'derived:' || b.project || ':' || internal.iso(start_time) AS path,
        (SELECT updated_at FROM main.store_info) AS modified, 'astore' AS generator, NULL::VARCHAR AS input_hash,
        internal.json_text({
            repoIdentityId: p.repo_identity_id, projectKey: b.project, sessionIds: aliases, providers: b.providers,
            start: internal.iso(start_time), "end": internal.iso(end_time), sessionCount: len(aliases)
        }) AS metadata
    FROM main.work_bursts b JOIN burst_aliases a ON a.id = b.id LEFT JOIN main.projects p ON p.key = b.project
    UNION ALL
    SELECT id, kind, path, modified, 'manual-export', sha256, internal.json_text({
        sourceId: internal.public_id('source', 'manual-curation', 'manual_session_exports', root),
        matchedProviderSessionIds: provider_session_ids, byteCount: size, lineCount: line_count
    })
    FROM main.manual_exports QUALIFY row_number() OVER (PARTITION BY id ORDER BY host) = 1
)
SELECT
    id, -- Stable id.
    kind, -- temporal_work_burst, or a kind of main.manual_exports.
    path, -- The file, or a name that begins with derived:.
    internal.iso(modified) AS generated_at, -- When the file, or else the store, last changed.
    generator, -- astore or manual-export.
    input_hash, -- SHA-256 of the file.
    metadata AS metadata_json -- Its details.
FROM artifacts;

-- A session that was compacted.
CREATE VIEW compat.checkpoint_artifacts AS
SELECT
    internal.public_id('checkpoint', 'compaction', alias) AS id, -- Stable id.
    thread_id, -- Its thread.
    alias AS session_id, -- The session.
    observation_id, -- Its file.
    'compaction_summary' AS kind, -- compaction_summary.
    path, -- That file's path.
    internal.iso(coalesce(last, modified_at)) AS generated_at, -- The last compaction.
    'astore' AS generator, -- astore.
    sha256 AS input_hash, -- SHA-256 of the file.
    'metadata-only' AS privacy_status, -- metadata-only.
    'Compactions: ' || count AS summary, -- How many there were.
    internal.json_text(c.summary) AS metadata_json -- Their count, times and rows.
FROM internal.compat_compactions c JOIN internal.compat_files USING (session_id) WHERE is_primary;
