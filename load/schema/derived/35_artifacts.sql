-- A Markdown or HTML export that a person made, linked to the sessions that it names. It adds no tokens or time.
CREATE TABLE manual_exports (
    id VARCHAR, -- Hashed from the path.
    kind VARCHAR, -- manual_session_export, manual_session_bundle (several sessions) or manual_export_unmatched (none).
    host VARCHAR, -- The machine that has the file.
    path VARCHAR, -- The file.
    root VARCHAR, -- The archive or backup folder that it was found in.
    size BIGINT, -- Its size in bytes.
    line_count INTEGER, -- Its lines.
    modified TIMESTAMP, -- When it was last written.
    sha256 VARCHAR, -- Of its bytes.
    provider_session_ids JSON, -- The clients' ids of the known sessions that its text or name has.
    session_ids JSON -- Those sessions.
);
