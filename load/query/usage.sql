-- One row for the selected usage records that share a session, dimensions, a step of time and a rate.
WITH selected AS (
    SELECT *, internal.context_size(whole_session, input, cache_read, cache_write) AS context
    FROM internal.owned_usage
    WHERE $selected
)
SELECT
    session_no,
    place_no,
    whole_session,
    partial,
    min(time) AS time,
    max(time) AS last_time,
    count(*) AS records,
    sum(input)::BIGINT AS input,
    sum(output)::BIGINT AS output,
    sum(cache_read)::BIGINT AS cache_read,
    sum(cache_write)::BIGINT AS cache_write,
    sum(least(cache_write_1h, cache_write))::BIGINT AS cache_write_1h,
    sum(reasoning)::BIGINT AS reasoning,
    sum(web_searches)::INTEGER AS web_searches,
    sum(client_cost) AS client_cost,
    max(context) AS largest_context,
    sum((cache_miss_tokens > 0)::INTEGER)::BIGINT AS cache_misses,
    sum(cache_miss_tokens)::BIGINT AS cache_miss_tokens
FROM selected
GROUP BY session_no, place_no, whole_session, partial, client_cost > 0, epoch_ms(time) // $step_ms, $limits_reached
