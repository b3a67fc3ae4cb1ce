-- One manifest of an account migration by agents-cli. It stays when the file is gone.
CREATE TABLE internal.account_migrations (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Always 0: the manifest is one document.
    key BIGINT, -- Identifies the manifest across edits and copies.
    time TIMESTAMP, -- When it began.
    is_complete BOOLEAN, -- False for a migration that stopped on the way.
    planned JSON, -- Its plan's counts.
    moves JSON, -- The folders that it moved, each with a hash of the account's identity if it became a slot.
    stale_paths JSON -- The ids and new paths of the sessions that agents-cli's index still has at their old place.
);
