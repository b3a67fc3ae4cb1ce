ALTER TABLE internal.checkouts ADD COLUMN replaced_at TIMESTAMP; -- When another repository took its place; NULL for the folder's latest.
