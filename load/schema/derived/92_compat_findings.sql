-- A session's folder, title or keywords, or a name that a person gave it.
CREATE VIEW compat.labels AS
WITH words AS (
    SELECT *, list_filter(regexp_split_to_array(lower(title), '[^\pL\pN]+'), lambda word: length(word) >= 3) AS words FROM internal.compat_files
), observed AS (
    SELECT alias, source_id, unnest(['cwd', 'display_name', 'keywords']) AS type,
        unnest([cwd, title, array_to_string(list_sort(list_distinct(words)), ', ')]) AS value
    FROM words
), notes AS (
    SELECT key, path, internal.json_text({root: root_path, currentSession: current_path, sessionId: session_id, source: tool}) AS facts
    FROM internal.lineage_names
    UNION ALL SELECT key, path, internal.json_text({cwd: cwd, source: source}) FROM internal.overlays
    UNION ALL SELECT key, path, internal.json_text({reason: reason}) FROM internal.mark_notes
), curated AS (
    SELECT DISTINCT ON (l.id) l.id, f.alias, l.type, l.value, l.confidence, s.id AS source_id, n.facts
    FROM main.labels l
    JOIN internal.compat_files f ON f.session_id = l.session_id AND (f.is_best OR f.ledger_observation_id = l.observation_id)
    LEFT JOIN notes n ON n.key = l.note_key
    LEFT JOIN internal.compat_sidecars s ON s.path = n.path
    ORDER BY l.id, f.ledger_observation_id = l.observation_id DESC, f.is_best DESC, f.alias, n.path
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
    coalesce(facts, '{}') AS metadata_json -- Further fields of the sidecar's line.
FROM (
    FROM curated UNION ALL BY NAME
    SELECT internal.public_id('label', alias, type, value) AS id, alias, type, value,
        if(type = 'keywords', 'derived', 'observed') AS confidence, if(type = 'keywords', NULL, source_id) AS source_id
    FROM observed WHERE value <> ''
);

-- A finding: compactions, files with the same bytes, presence in a backup, an unmatched mark, or a manual export's link.
CREATE VIEW compat.evidence AS
WITH duplicates AS (
    SELECT alias, sha256, list_sort(list(alias) OVER same) AS aliases FROM internal.compat_files WHERE present AND sha256 IS NOT NULL
    WINDOW same AS (PARTITION BY sha256, provider_session_id, agent_id)
), notes AS (
    SELECT *, internal.public_id('evidence', 'unmatched-mark',
        concat_ws(chr(0), observation_id, target_path, session_id, mark_type, label, internal.iso(time))) AS id
    FROM internal.mark_notes QUALIFY row_number() OVER (PARTITION BY id ORDER BY path, line) = 1
), found(id, kind, source_id, alias, time, confidence, summary, data) AS (
    SELECT internal.public_id('evidence', 'compaction', alias), 'compaction_summary', source_id, alias, last, 'authoritative',
        'Compaction observed in ' || parse_filename(path, 'forward_slash'), facts
    FROM internal.compat_compactions
    UNION ALL SELECT internal.public_id('evidence', 'duplicate', alias), 'duplicate_session_candidate', NULL, alias, NULL, 'high',
        'The same bytes are in ' || len(aliases) || ' files', internal.json_text({contentSha256: sha256, duplicateSessionIds: aliases})
    FROM duplicates WHERE len(aliases) > 1
    UNION ALL SELECT internal.public_id('evidence', 'backup', name), 'backup_presence', s.id, NULL, NULL, 'high', 'Backup evidence: ' || name,
        internal.json_text({session: session_path, presentAtBst: present_at, absentAtBst: absent_at})
    FROM internal.backup_evidence JOIN internal.compat_sidecars s USING (path)
    UNION ALL SELECT n.id, 'observation_mark_unmatched', s.id, NULL, time, confidence, 'A mark names no known file',
        internal.json_text({markType: mark_type, observationId: observation_id, path: target_path, sessionId: session_id, label: label})
    FROM notes n JOIN internal.compat_sidecars s USING (path) WHERE key NOT IN (SELECT note_key FROM main.marks)
    UNION ALL SELECT internal.public_id('evidence', e.id, alias), 'manual_export_session_link', NULL, alias, NULL, 'high',
        'Named by the manual export ' || parse_filename(e.path, 'forward_slash'),
        internal.json_text({artifactId: e.id, artifactPath: e.path, providerSessionId: provider_session_id})
    FROM (SELECT id, path, unnest(session_ids::VARCHAR[]) AS session_id FROM main.manual_exports) e
    JOIN internal.compat_files USING (session_id) WHERE is_best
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
    internal.json_text({presentAtBst: present_at, absentAtBst: absent_at}) AS metadata_json -- Both snapshots.
FROM (SELECT *, unnest(['present', 'absent']) AS presence, unnest([present_at, absent_at]) AS snapshot FROM internal.backup_evidence) e
JOIN internal.compat_sidecars s ON s.path = e.path
WHERE snapshot IS NOT NULL QUALIFY row_number() OVER (PARTITION BY name, presence) = 1;

-- A work burst or a manual export. Active time depends on the idle limit, so only the exports have its artifacts.
CREATE VIEW compat.artifacts AS
SELECT
    id, -- Stable id.
    kind, -- temporal_work_burst, or a kind of main.manual_exports.
    path, -- The file, or a name that begins with derived:.
    internal.iso(coalesce(modified, (SELECT updated_at FROM main.store_info))) AS generated_at, -- When the file, or else the store, last changed.
    generator, -- astore or manual-export.
    input_hash, -- SHA-256 of the file.
    facts AS metadata_json -- Its details.
FROM (
    SELECT b.id, 'temporal_work_burst' AS kind, 'derived:' || b.project || ':' || internal.iso(start_time) AS path, 'astore' AS generator,
        NULL::VARCHAR AS input_hash, internal.json_text({repoIdentityId: p.repo_identity_id, projectKey: b.project, providers: b.providers,
            start: internal.iso(start_time), "end": internal.iso(end_time), sessionCount: json_array_length(session_ids), sessionIds: (
                SELECT list(alias ORDER BY place) FROM unnest(session_ids::VARCHAR[]) WITH ORDINALITY m(session_id, place)
                JOIN internal.compat_files USING (session_id) WHERE is_best)}) AS facts
    FROM main.work_bursts b LEFT JOIN main.projects p ON p.key = b.project
    UNION ALL BY NAME
    SELECT DISTINCT ON (id) id, kind, path, modified, 'manual-export' AS generator, sha256 AS input_hash,
        internal.json_text({matchedProviderSessionIds: provider_session_ids, byteCount: size, lineCount: line_count}) AS facts
    FROM main.manual_exports
);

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
    facts AS metadata_json -- Their count and times.
FROM internal.compat_compactions;
