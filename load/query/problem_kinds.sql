-- One row is a kind of problem in one provider's files. Only unread usage is told apart by its message.
SELECT
    coalesce(o.provider, split_part(f.format, '/', 1)) AS provider,
    p.code,
    if(p.code = $unread, p.message, NULL) AS message,
    count(*) AS "count"
FROM problems p
LEFT JOIN internal.files f ON f.key = p.file_key
LEFT JOIN (SELECT file_key, min(provider) AS provider FROM internal.observations GROUP BY file_key) o USING (file_key)
GROUP BY ALL
ORDER BY ALL
