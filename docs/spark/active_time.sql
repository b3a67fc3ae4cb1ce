-- A fleet's active time, parallel sessions counted once: in all, and by provider, project and host.
--   spark-sql --define lake=/path/to/exports --define idle_minutes=30 -f active_time.sql
-- Copies of a gap share a key. The earliest counts, as the host that has most rows before it saw it.
WITH gaps AS (
    SELECT
        min(CAST(host AS STRING)) AS host,
        min(struct(end_ms, end_ms - start_ms AS length_ms, start_ms, host, provider, project))
            FILTER (WHERE start_ms IS NOT NULL) AS gap
    FROM parquet.`${lake}/intervals`
    GROUP BY key
), active AS (
    -- covered_ms is how far the group's earlier gaps reach.
    SELECT dimension, name, gap.start_ms, gap.end_ms, max(gap.end_ms) OVER (
        PARTITION BY dimension, name ORDER BY gap.start_ms, gap.end_ms ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) AS covered_ms
    FROM gaps
    LATERAL VIEW explode(map('total', '', 'provider', gap.provider, 'project', gap.project, 'host', host)) AS dimension, name
    WHERE gap.length_ms <= ${idle_minutes} * 60000
)
SELECT
    dimension,
    name,
    sum(greatest(end_ms - greatest(start_ms, covered_ms), 0)) AS active_ms,
    sum(end_ms - start_ms) AS agent_ms
FROM active
GROUP BY dimension, name
ORDER BY dimension, name;
