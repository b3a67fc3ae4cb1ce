-- The state of a rate-limit window, as a client recorded it. A copy of a reading is left out.
CREATE VIEW quota_readings AS
SELECT
    d.time, -- When it was read.
    s.provider, -- The client.
    d.name AS limit_id, -- The limit.
    nullif(d.window_minutes, 0) AS window_minutes, -- The length of the window.
    d.used_percent, -- How much of the window was used.
    d.resets_at, -- When the window resets.
    s.id AS session_id, -- The session that recorded it.
    p.host -- The first by name of the machines that have it.
FROM internal.owned_details d
JOIN sessions s ON s.no = d.session_no
JOIN internal.places p ON p.no = d.place_no
WHERE d.type = 'quota_reading';

-- A request that a limit refused, counted once.
CREATE VIEW limit_hits AS
SELECT
    d.time, -- When.
    s.provider, -- The client.
    d.name, -- The client's word for the limit.
    nullif(d.window_minutes, 0) AS window_minutes, -- The length of the window that was used up.
    d.resets_at, -- When that window resets.
    s.id AS session_id, -- The session that made the request.
    p.host -- The first by name of the machines that have it.
FROM internal.owned_details d
JOIN sessions s ON s.no = d.session_no
JOIN internal.places p ON p.no = d.place_no
WHERE d.type = 'limit_hit';

-- A git commit that an agent made, counted once.
CREATE VIEW commits AS
SELECT
    d.time, -- When.
    d.name AS hash, -- The commit's hash, as the client recorded it.
    s.id AS session_id, -- The session that made it.
    s.provider, -- The client.
    p.host, -- The first by name of the machines that have it.
    p.folder, -- The folder that it was made in.
    p.project, -- That folder's project at the time.
    p.branch -- Git branch.
FROM internal.owned_details d
JOIN sessions s ON s.no = d.session_no
JOIN internal.places p ON p.no = d.place_no
WHERE d.type = 'commit';
