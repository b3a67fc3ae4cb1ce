-- One row is a provider that has sessions.
--
-- Clients differ in which row carries a response's usage, so what is counted is turns: a prompt with the
-- rows up to the next one. A turn lacks usage if it has a reply, and no copy of it has a usage record among
-- its rows or, for a client that lists usage apart, within its time. Sessions whose usage is known only as
-- a whole are left out of that.
WITH prompts AS (
    SELECT observation_key, pass, row_number, key, time FROM internal.events WHERE flags & $prompt > 0
), replies_and_usage AS (
    SELECT observation_key, pass, row_number, false AS is_usage
    FROM internal.events
    WHERE flags & $message > 0 AND kind_id IN (SELECT no FROM internal.kinds WHERE role = 'assistant')
    UNION ALL
    SELECT observation_key, pass, row_number, true FROM internal.usage
), with_usage_by_time AS (
    SELECT p.key FROM internal.usage u ASOF JOIN prompts p ON p.observation_key = u.observation_key AND p.time <= u.time
), counted_whole AS (
    SELECT provider, identity FROM internal.observations
    WHERE key IN (SELECT observation_key FROM internal.usage WHERE whole_session)
), turns AS (
    SELECT o.provider, bool_or(is_usage OR p.key IN (FROM with_usage_by_time)) AS has_usage
    FROM replies_and_usage r
    ASOF JOIN prompts p ON p.observation_key = r.observation_key AND p.pass = r.pass AND p.row_number <= r.row_number
    JOIN (FROM internal.observations ANTI JOIN counted_whole USING (provider, identity)) o ON o.key = r.observation_key
    GROUP BY o.provider, p.key
), turn_counts AS (
    SELECT provider, count(*) AS turns, count(*) FILTER (NOT has_usage) AS turns_without_usage FROM turns GROUP BY provider
), gaps AS (
    SELECT provider, sum(greatest(tokens - inherited_tokens, 0))::BIGINT AS reported_tokens, sum(gap_tokens)::BIGINT AS gap_tokens
    FROM client_totals GROUP BY provider
), versions AS (
    SELECT provider, to_json(list(client_version)) AS versions
    FROM (SELECT provider, client_version FROM internal.observations UNION SELECT provider, client_version FROM usage)
    WHERE client_version IS NOT NULL GROUP BY provider
)
SELECT provider, sessions, versions,
    coalesce(turns, 0) AS turns,
    coalesce(turns_without_usage, 0) AS turns_without_usage,
    coalesce(reported_tokens, 0) AS reported_tokens,
    coalesce(gap_tokens, 0) AS gap_tokens
FROM (SELECT provider, count(*) FILTER (NOT is_subagent) AS sessions FROM sessions GROUP BY provider)
LEFT JOIN turn_counts USING (provider)
LEFT JOIN gaps USING (provider)
LEFT JOIN versions USING (provider)
