-- One row for each session that a file holds or held.
SELECT t.session_id
FROM internal.files f
JOIN internal.observations o ON o.file_key = f.key
JOIN internal.observation_totals t ON t.key = o.key
WHERE f.path = $path
