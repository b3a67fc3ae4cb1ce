-- A fleet's tokens, each response counted once: in all, and by provider, project and host.
--   spark-sql --define lake=/path/to/exports -f tokens.sql
-- Copies of a response share a key. The largest record counts, for its earliest holder.
WITH by_key AS (
    SELECT
        min(CAST(host AS STRING)) AS host,
        min(struct(time IS NULL AS untimed, time, host, session_id, provider, project)) AS owner,
        max(struct(input + output + cache_read + cache_write AS total, output, input, cache_write, cache_read)) AS bill
    FROM parquet.`${lake}/usage`
    GROUP BY key
),
-- A host that lacks a session's ancestors can give its responses other keys. Only those of the first host are kept.
responses AS (
    SELECT *
    FROM (SELECT *, min(host) OVER (PARTITION BY owner.session_id, owner.time, bill.total) AS first_host FROM by_key)
    WHERE host = first_host
)
SELECT
    dimension,
    name,
    sum(bill.input) AS input,
    sum(bill.output) AS output,
    sum(bill.cache_read) AS cache_read,
    sum(bill.cache_write) AS cache_write
FROM responses
LATERAL VIEW explode(map('total', '', 'provider', owner.provider, 'project', owner.project, 'host', host)) AS dimension, name
GROUP BY dimension, name
ORDER BY dimension, name;
