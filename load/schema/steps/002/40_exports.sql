ALTER TABLE internal.tombstones ADD COLUMN host VARCHAR; -- The host whose export brought it, and whose rows alone it covers; NULL if it covers all.
ALTER TABLE internal.tombstones ADD COLUMN pending BOOLEAN DEFAULT 0; -- Whether it waits for `astore forget --pending`.

ALTER TABLE internal.intake ADD COLUMN exports JSON; -- The last export that the store wrote to each folder, with its manifest's checksum.
