-- Schema 1 made its derived tables and views in its step. They are made again from the folder derived.
DROP SCHEMA IF EXISTS compat CASCADE;
DROP VIEW IF EXISTS internal.compat_compactions;
DROP VIEW IF EXISTS internal.compat_sidecars;
DROP VIEW IF EXISTS internal.compat_moves;
DROP VIEW IF EXISTS internal.compat_events;
DROP VIEW IF EXISTS internal.compat_files;
DROP MACRO IF EXISTS internal.json_text;
DROP MACRO IF EXISTS internal.iso;
DROP MACRO IF EXISTS internal.public_id;
DROP TABLE IF EXISTS agent_findings;
DROP TABLE IF EXISTS agent_sessions;
DROP TABLE IF EXISTS agents;
DROP TABLE IF EXISTS work_bursts;
DROP TABLE IF EXISTS guessed_edges;
DROP TABLE IF EXISTS labels;
DROP TABLE IF EXISTS marks;
DROP TABLE IF EXISTS thread_edges;
DROP TABLE IF EXISTS threads;
DROP VIEW IF EXISTS intervals;
DROP VIEW IF EXISTS tool_calls;
DROP VIEW IF EXISTS usage;
DROP VIEW IF EXISTS events;
DROP TABLE IF EXISTS internal.inherited_rows;
DROP TABLE IF EXISTS internal.owned_intervals;
DROP TABLE IF EXISTS internal.owned_tool_calls;
DROP TABLE IF EXISTS internal.owned_usage;
DROP TABLE IF EXISTS internal.places;
DROP TABLE IF EXISTS repo_events;
DROP TABLE IF EXISTS repo_observations;
DROP TABLE IF EXISTS repo_identities;
DROP TABLE IF EXISTS projects;
DROP TABLE IF EXISTS problems;
DROP TABLE IF EXISTS compactions;
DROP TABLE IF EXISTS edges;
DROP VIEW IF EXISTS observations;
DROP VIEW IF EXISTS internal.full_observations;
DROP TABLE IF EXISTS internal.observation_totals;
DROP TABLE IF EXISTS sessions;
DROP TABLE IF EXISTS manual_exports;
DROP TABLE IF EXISTS internal.digests;

ALTER TABLE store_info ADD COLUMN derived_schema BIGINT DEFAULT 0; -- Internal: a hash of the definitions of the derived tables and views.
ALTER TABLE store_info ADD COLUMN idle_ms BIGINT DEFAULT 0; -- The idle limit of active_intervals, in milliseconds.
ALTER TABLE store_info ADD COLUMN prices BIGINT DEFAULT 0; -- Internal: a hash of the prices that usage_cost applies.

-- A table, view, macro or schema that astore drops and makes again when its definition changes.
CREATE TABLE internal.derived_objects (
    no INTEGER, -- The order in which they were made.
    kind VARCHAR, -- TABLE, VIEW, MACRO or SCHEMA.
    name VARCHAR -- Its name.
);
