-- One line of lineage-overlays.jsonl.
CREATE TABLE internal.overlays (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Physical line, from 1.
    key BIGINT, -- The same for lines with the same text.
    provider VARCHAR, -- The client that a named file is taken to belong to, if it was never read.
    kind VARCHAR, -- root, edge, alias, session-label or classification.
    subject VARCHAR, -- The session file of a root or label, the source file of an edge, or the folder of an alias.
    destination VARCHAR, -- The destination file of an edge.
    cwd VARCHAR, -- The subject's folder.
    to_cwd VARCHAR, -- The destination's folder.
    time TIMESTAMP, -- The time of an edge.
    label VARCHAR, -- The label, or a classification's display label.
    lineage_kind VARCHAR, -- The type of an edge, or the class of a classification.
    manifest_index INTEGER, -- The manifest record that is classified, from 1; else 0.
    confidence VARCHAR, -- As written; by default manual.
    continuation_confidence VARCHAR, -- A classification's confidence that the work went on.
    source VARCHAR, -- Where a session label came from.
    notes JSON, -- The writer's notes.
    evidence JSON -- The writer's evidence.
);

-- One line of observation-marks.jsonl.
CREATE TABLE internal.mark_notes (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Physical line, from 1.
    key BIGINT, -- The same for lines with the same text.
    mark_type VARCHAR, -- The type, as written.
    observation_id VARCHAR, -- The target, by the observation's id.
    target_path VARCHAR, -- The target, by path.
    session_id VARCHAR, -- The target, by the store's or the client's session id.
    label VARCHAR, -- A name for the branch.
    reason VARCHAR, -- Why it was marked.
    time TIMESTAMP, -- When.
    confidence VARCHAR, -- As written; by default manual.
    source VARCHAR, -- Who marked it; by default the file's name.
    replacement_observation_id VARCHAR, -- The observation that takes its place.
    manual_review_required BOOLEAN, -- Whether a person should look before acting on it.
    metadata VARCHAR -- A JSON object, as written.
);

-- One entry of backupEvidence in pre-manifest-lineage.json.
CREATE TABLE internal.backup_evidence (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Physical line, from 1.
    key BIGINT, -- The same for entries of one name.
    name VARCHAR, -- The entry's name.
    session_path VARCHAR, -- The session file that it is about.
    present_at VARCHAR, -- A snapshot that had the file.
    absent_at VARCHAR, -- A snapshot that lacked it.
    file_modified_at TIMESTAMP -- The file's modification time in the snapshot.
);
