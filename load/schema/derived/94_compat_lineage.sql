-- The target session came from the source, or is guessed to follow it.
CREATE VIEW compat.edges AS
SELECT
    e.id, -- Stable id.
    a.alias AS source_session_id, -- The older session.
    b.alias AS target_session_id, -- The session that came from it.
    e.type AS edge_type, -- A type of main.edges or main.guessed_edges.
    internal.iso(e.time) AS timestamp, -- When.
    if(e.guessed, NULL, a.observation_id) AS source_observation_id, -- The source's file; NULL for a guess.
    if(e.guessed, NULL, b.observation_id) AS target_observation_id, -- The target's file; NULL for a guess.
    e.confidence, -- How sure it is.
    e.provenance, -- What it rests on.
    CASE
        WHEN e.guessed THEN internal.json_text({
            cwd: b.cwd, repoIdentityId: p.repo_identity_id, sourceProvider: a.provider, targetProvider: b.provider,
            guessed: true
        })
        WHEN m.key IS NOT NULL THEN m.record_json
        ELSE internal.json_text({
            fromCwd: coalesce(o.cwd, a.cwd), toCwd: coalesce(o.to_cwd, b.cwd), evidence: nullif(o.evidence, '[]'),
            notes: nullif(array_to_string(o.notes::VARCHAR[], '; '), '')
        })
    END AS metadata_json -- The exports' metadata, without rowMetrics.
FROM (FROM main.edges UNION ALL BY NAME SELECT *, true AS guessed FROM main.guessed_edges) e
JOIN internal.compat_files a ON a.session_id = e.source_session_id AND a.is_primary
JOIN internal.compat_files b ON b.session_id = e.target_session_id AND b.is_primary
LEFT JOIN main.projects p ON p.key = e.project
LEFT JOIN main.thread_edges t ON t.edge_id = e.id
LEFT JOIN internal.compat_moves m ON m.key = e.relocation_key
LEFT JOIN (SELECT DISTINCT ON (key) * FROM internal.overlays) o ON o.key = t.overlay_key;

-- A name that an overlay gives to a folder.
CREATE VIEW compat.aliases AS
SELECT
    internal.public_id('alias', subject, label) AS id, -- Stable id.
    'path' AS alias_type, -- path.
    subject AS from_value, -- The folder.
    label AS to_value, -- Its name.
    NULL::VARCHAR AS valid_from, -- NULL.
    NULL::VARCHAR AS valid_to, -- NULL.
    confidence, -- As written; by default manual.
    NULL::VARCHAR AS evidence_id, -- NULL.
    nullif(array_to_string(notes::VARCHAR[], '; '), '') AS notes -- The writer's notes.
FROM internal.overlays WHERE kind = 'alias'
QUALIFY row_number() OVER (PARTITION BY subject, label ORDER BY path, line) = 1;

-- What an overlay says that a manifest's edge is.
CREATE VIEW compat.classifications AS
SELECT
    internal.public_id('class', edge_id, lineage_kind) AS id, -- Stable id.
    'edge' AS target_type, -- edge.
    edge_id AS target_id, -- The edge.
    lineage_kind AS classification, -- The class.
    confidence, -- As written; by default manual.
    'lineage-overlays' AS source, -- lineage-overlays.
    NULL::VARCHAR AS evidence_id, -- NULL.
    nullif(array_to_string(notes::VARCHAR[], '; '), '') AS notes, -- The writer's notes.
    internal.json_text({
        continuationConfidence: continuation_confidence, displayLabel: label, evidence: nullif(evidence, '[]')
    }) AS metadata_json -- continuationConfidence, displayLabel and evidence.
FROM internal.overlays JOIN main.thread_edges USING (manifest_index)
WHERE kind = 'classification'
QUALIFY row_number() OVER (PARTITION BY edge_id, lineage_kind ORDER BY path, line) = 1;

-- A statement about one file, by a person or from a move.
CREATE VIEW compat.observation_marks AS
SELECT
    k.id, -- Stable id.
    f.observation_id, -- The file.
    k.type AS mark_type, -- A type of main.marks.
    k.reason, -- Why.
    k.replacement_observation_id, -- The file that takes its place.
    k.source, -- The sidecar or manifest that it rests on.
    internal.iso(k.time) AS timestamp, -- When.
    k.confidence, -- That of its source.
    k.manual_review_required::INTEGER AS manual_review_required, -- 1 if a person should look before acting on it.
    coalesce(m.operation_json, json_merge_patch(
        coalesce(try_cast(n.metadata AS JSON), '{}'), internal.json_text({label: k.label, sidecarMarkType: n.mark_type})
    )::VARCHAR) AS metadata_json -- The sidecar's metadata and label, or the move's operation.
FROM main.marks k
JOIN internal.compat_files f
    ON f.session_id = k.session_id AND (f.is_primary OR f.ledger_observation_id = k.observation_id)
LEFT JOIN internal.mark_notes n ON n.key = k.note_key
LEFT JOIN internal.compat_moves m ON m.key = k.note_key
QUALIFY row_number() OVER (
    PARTITION BY k.id ORDER BY f.ledger_observation_id = k.observation_id DESC, f.is_primary DESC, f.alias
) = 1;

-- The moves that share a batch id, as the first of them describes it.
CREATE VIEW compat.batch_operations AS
SELECT
    batch_id AS id, -- The batch id.
    operation AS operation_type, -- The mover's name for the operation.
    coalesce(source_repo, from_cwd) AS source_path, -- The old folder.
    coalesce(target_repo, to_cwd) AS destination_path, -- The new folder.
    internal.iso(time) AS timestamp, -- When.
    tool AS source, -- The program that moved them.
    'applied' AS status, -- applied.
    operation_json AS metadata_json -- The operation.
FROM internal.compat_moves WHERE batch_id IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY batch_id ORDER BY manifest_index) = 1;

-- The sessions that are one piece of work.
CREATE VIEW compat.logical_threads AS
SELECT
    id, -- Stable id.
    label, -- The first title, else the first folder, else the client's id.
    'high' AS confidence, -- high: no guess joins a thread.
    'derived-lineage' AS source, -- derived-lineage.
    internal.json_text({
        sessionCount: files, providerSessionIds: ids, name: name
    }) AS metadata_json -- sessionCount, providerSessionIds and name.
FROM main.threads JOIN (
    SELECT thread_id AS id, count(*) AS files, list_sort(list_distinct(list(provider_session_id))) AS ids
    FROM internal.compat_files GROUP BY ALL
) USING (id);

-- A session's place in its thread.
CREATE VIEW compat.thread_members AS
SELECT
    internal.public_id('thread_member', thread_id, alias) AS id, -- Stable id.
    thread_id, -- The thread.
    alias AS session_id, -- The session.
    observation_id, -- Its file.
    if(place = 1, 'root', 'member') AS role, -- root or member.
    place - 1 AS ordinal, -- From 0; each comes after its ancestors.
    internal.json_text({cwd: cwd}) AS metadata_json -- Its folder.
FROM (
    SELECT *, row_number() OVER (PARTITION BY thread_id ORDER BY no, is_primary DESC, alias) AS place
    FROM internal.compat_files
);

-- What an edge means for its thread. Guessed edges have no row.
CREATE VIEW compat.thread_edges AS
WITH classified AS (
    SELECT manifest_index, list(lineage_kind ORDER BY path, line) AS classifications FROM (
        FROM internal.overlays WHERE kind = 'classification'
        QUALIFY row_number() OVER (PARTITION BY manifest_index, lineage_kind ORDER BY path, line) = 1
    ) GROUP BY manifest_index
)
SELECT
    internal.public_id('thread_edge', t.thread_id, e.id) AS id, -- Stable id.
    t.thread_id, -- The thread.
    e.source_session_id, -- The older session.
    e.target_session_id, -- The session that came from it.
    t.relation, -- A relation of main.thread_edges.
    t.edge_id, -- The edge.
    e.confidence, -- The edge's confidence.
    e.provenance AS source, -- The edge's provenance.
    internal.json_text({
        classifications: coalesce(c.classifications, []), edgeType: e.edge_type, reasons: [t.reason]
    }) AS metadata_json -- classifications, edgeType and reasons.
FROM main.thread_edges t
JOIN compat.edges e ON e.id = t.edge_id
LEFT JOIN classified c ON c.manifest_index = t.manifest_index;

-- Where a thread goes on.
CREATE VIEW compat.thread_resume_targets AS
WITH members AS (
    SELECT f.thread_id, f.alias, f.observation_id,
        f.session_id = t.recommended_session_id AS is_recommended,
        f.session_id IN (SELECT session_id FROM main.marks WHERE type = 'preserve') AS is_preserved,
        list_position(t.active_session_ids::VARCHAR[], f.session_id) AS active_place,
        list_position(t.recoverable_session_ids::VARCHAR[], f.session_id) AS recoverable_place
    FROM internal.compat_files f JOIN main.threads t ON t.id = f.thread_id WHERE f.is_primary
), leaves AS (
    SELECT thread_id,
        any_value(alias) FILTER (is_recommended) AS recommended_alias,
        any_value(observation_id) FILTER (is_recommended) AS recommended_observation,
        coalesce(list(alias ORDER BY active_place) FILTER (active_place > 0), []) AS active,
        coalesce(list(alias ORDER BY recoverable_place) FILTER (recoverable_place > 0), []) AS recoverable,
        count(*) FILTER (active_place > 0 AND is_preserved) AS preserved
    FROM members GROUP BY thread_id
)
SELECT
    internal.public_id('resume', t.id) AS id, -- Stable id.
    t.id AS thread_id, -- The thread.
    t.status, -- deterministic, branch-choices, recoverable-only or no-target.
    recommended_alias AS recommended_session_id, -- The session to resume. Its file exists.
    recommended_observation AS recommended_observation_id, -- That file.
    to_json(active)::VARCHAR AS active_leaf_session_ids_json, -- The choices, newest first.
    to_json(recoverable)::VARCHAR AS recoverable_session_ids_json, -- What else is left, newest first.
    CASE t.status
        WHEN 'deterministic' THEN '["one-active-leaf"]'
        WHEN 'branch-choices' THEN '["multiple-active-leaves","newest-recommended"]'
        WHEN 'recoverable-only' THEN '["only-recoverable-leaves"]'
        ELSE '["no-file-left"]'
    END AS reasons_json, -- The status, explained.
    internal.json_text({
        leafCount: len(active) + len(recoverable), preservedLeafCount: preserved
    }) AS metadata_json -- leafCount and preservedLeafCount.
FROM main.threads t JOIN leaves l ON l.thread_id = t.id;
