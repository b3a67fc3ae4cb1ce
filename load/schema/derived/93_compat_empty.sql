-- Always empty: `astore inventory-buckets` has the answer, which depends on the disk.
CREATE VIEW compat.bucket_statuses AS
SELECT
    '' AS id, -- Unused.
    '' AS root, -- Unused.
    '' AS bucket, -- Unused.
    '' AS decoded_path, -- Unused.
    '' AS status, -- Unused.
    '' AS confidence, -- Unused.
    0 AS session_count, -- Unused.
    '' AS earliest, -- Unused.
    '' AS latest, -- Unused.
    '' AS reasons_json, -- Unused.
    '' AS metadata_json -- Unused.
WHERE false;

-- Always empty: pi-session-move keeps these rows in session-store.sqlite.
CREATE VIEW compat.prune_operations AS
SELECT
    '' AS id, -- Unused.
    '' AS timestamp, -- Unused.
    '' AS source_path, -- Unused.
    '' AS replacement_path, -- Unused.
    '' AS action, -- Unused.
    '' AS status, -- Unused.
    '' AS reason, -- Unused.
    '' AS trash_path, -- Unused.
    0 AS current_lines, -- Unused.
    0 AS event_lines, -- Unused.
    0 AS current_bytes, -- Unused.
    0 AS event_bytes, -- Unused.
    '' AS source, -- Unused.
    '' AS metadata_json -- Unused.
WHERE false;
