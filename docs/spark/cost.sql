-- A fleet's estimated cost in US dollars, each response counted once: in all, and by provider, project, model and host.
--   spark-sql --define lake=/path/to/exports -f cost.sql
-- Each host priced its own responses. Those without a price, and all of layout 1, are the unpriced tokens.
CREATE TEMPORARY VIEW exported_usage USING parquet OPTIONS (path '${lake}/usage', mergeSchema 'true');

WITH by_key AS (
    SELECT
        min(CAST(host AS STRING)) AS host,
        min(struct(time IS NULL AS untimed, time, host, session_id, provider, project, model)) AS owner,
        -- The largest record counts. Of equal ones the earliest does, since a copy may have another day's price.
        min_by(
            struct(input + output + cache_read + cache_write AS total, cost),
            struct(-(input + output + cache_read + cache_write), cost IS NULL, time IS NULL, time, host)
        ) AS bill
    FROM exported_usage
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
    CAST(coalesce(sum(bill.cost), 0) AS DECIMAL(18, 6)) AS cost,
    sum(if(bill.cost IS NULL, bill.total, 0)) AS unpriced_tokens
FROM responses
LATERAL VIEW explode(map(
    'total', '', 'provider', owner.provider, 'project', owner.project, 'model', owner.model, 'host', host
)) AS dimension, name
GROUP BY dimension, name
ORDER BY dimension, name;
