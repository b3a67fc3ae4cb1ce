-- The sessions that are one piece of work, and where to resume it. The members have its id as sessions.thread_id.
CREATE TABLE threads (
    id VARCHAR, -- Stable id. New members leave it alone.
    label VARCHAR, -- The first title, else the first folder, else the client's id.
    name VARCHAR, -- The pinned lineage name, if all that were given agree.
    session_count INTEGER, -- Members, sub-agents included.
    status VARCHAR, -- deterministic, branch-choices, recoverable-only or no-target.
    recommended_session_id VARCHAR, -- The newest active session, else the newest recoverable one. Its file exists.
    active_session_ids JSON, -- Live sessions that no other goes on from, and preserved ones; newest first.
    recoverable_session_ids JSON -- Other sessions whose files exist and that no live one goes on from; newest first.
);

-- What an edge means for its thread. One row for each row of edges.
CREATE TABLE thread_edges (
    edge_id VARCHAR, -- The edge.
    thread_id VARCHAR, -- Its thread.
    relation VARCHAR, -- continuation, fork, context_jump, subagent or unknown.
    reason VARCHAR, -- The rule that gave the relation.
    overlay_key BIGINT, -- Internal: the overlay behind a curated edge; 0 without one.
    manifest_index INTEGER -- The place of its record in the merged manifests, from 1; 0 without one.
);

-- A statement about one file of a session, by a person or from a move.
CREATE TABLE marks (
    id VARCHAR, -- Stable id.
    session_id VARCHAR, -- The session.
    observation_id VARCHAR, -- The file, as observations.id.
    type VARCHAR, -- preserve, superseded, deletion_candidate, grew_after_move, restored_or_recovered, or the sidecar's own word.
    label VARCHAR, -- A name for the branch.
    reason VARCHAR, -- Why.
    replacement_observation_id VARCHAR, -- The file that takes its place.
    source VARCHAR, -- The sidecar or manifest that it rests on.
    time TIMESTAMP, -- When.
    confidence VARCHAR, -- That of its source.
    manual_review_required BOOLEAN, -- Whether a person should look before acting on it.
    note_key BIGINT -- Internal: the sidecar line or manifest record behind it; 0 without one.
);

-- A name that a person gave to a session, outside its transcript.
CREATE TABLE labels (
    id VARCHAR, -- Stable id.
    session_id VARCHAR, -- The session.
    observation_id VARCHAR, -- The file that was named, if it was ever read.
    type VARCHAR, -- pinned_lineage_name, preserved_branch, lineage (a root overlay), cwd (a session-label), or a mark's type.
    value VARCHAR, -- The name.
    confidence VARCHAR, -- That of its source.
    note_key BIGINT -- Internal: the line behind it.
);

-- A guess: one client's session followed another's in a project within a day. It affects no thread and no total.
CREATE TABLE guessed_edges (
    id VARCHAR, -- Stable id.
    source_session_id VARCHAR, -- The earlier session.
    target_session_id VARCHAR, -- The next one.
    type VARCHAR, -- same_cwd_temporal, or same_repo_identity_temporal where the project is more than a folder.
    time TIMESTAMP, -- The start of the target.
    confidence VARCHAR, -- low or medium.
    provenance VARCHAR, -- The rule behind it.
    project VARCHAR -- The project.
);

-- Two or more sessions without a pause of over a day, in a project that several clients worked on.
CREATE TABLE work_bursts (
    id VARCHAR, -- Stable id. Later sessions leave it alone.
    project VARCHAR, -- The project.
    start_time TIMESTAMP, -- Its first row.
    end_time TIMESTAMP, -- Its last row.
    session_ids JSON, -- The sessions, in start order.
    providers JSON -- Their clients.
);
