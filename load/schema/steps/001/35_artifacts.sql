-- A manual export as it was read.
CREATE TABLE internal.manual_exports (
    file_key BIGINT, -- The file that it was read from.
    path VARCHAR, -- That file's path.
    line INTEGER, -- Always 0: the note concerns the whole file.
    key BIGINT, -- Identifies the note within its file.
    mentions JSON -- A hash of each word in it that looks like a session id.
);
