-- The last statements of a SQLite export. Indexes are quicker to build once the rows are in.
CREATE UNIQUE INDEX idx_sessions_canonical_key ON sessions(canonical_key);
CREATE INDEX idx_events_session_ordinal ON events(session_id, ordinal);
CREATE INDEX idx_events_session_timestamp ON events(session_id, timestamp);
CREATE INDEX idx_events_provider_timestamp ON events(provider, timestamp);

-- pi-session-move replaces a session's row with one that has an id of its own. This hands the old
-- id's place in its thread to the new one, so that the thread keeps its resume target.
CREATE TRIGGER keep_replaced_session BEFORE INSERT ON sessions
WHEN EXISTS (SELECT 1 FROM sessions WHERE canonical_key = NEW.canonical_key AND id <> NEW.id)
BEGIN
    UPDATE session_observations SET session_id = NEW.id
    WHERE session_id = (SELECT id FROM sessions WHERE canonical_key = NEW.canonical_key);

    UPDATE thread_members SET session_id = NEW.id
    WHERE session_id = (SELECT id FROM sessions WHERE canonical_key = NEW.canonical_key);

    UPDATE thread_resume_targets
    SET (recommended_session_id, active_leaf_session_ids_json, recoverable_session_ids_json) = (
        SELECT replace(recommended_session_id, replaced.id, NEW.id),
            replace(active_leaf_session_ids_json, replaced.id, NEW.id),
            replace(recoverable_session_ids_json, replaced.id, NEW.id)
        FROM sessions AS replaced WHERE replaced.canonical_key = NEW.canonical_key
    )
    WHERE thread_id IN (SELECT thread_id FROM thread_members WHERE session_id = NEW.id);
END;

COMMIT;
PRAGMA journal_mode = WAL;
