-- What each table of the ledger held when it was last written.
CREATE TABLE internal.digests (
    name VARCHAR, -- The table.
    digest BIGINT -- A hash of its rows.
);
