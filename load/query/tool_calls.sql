-- One row for the selected calls that share a session, dimensions, a step of time and a tool.
SELECT
    session_no,
    place_no,
    kind_id,
    min(time) AS time,
    count(*) AS calls,
    sum(failed::INTEGER)::BIGINT AS failures,
    sum((duration_ms > 0)::INTEGER)::BIGINT AS timed_calls,
    sum(duration_ms)::BIGINT AS duration_ms,
    sum((result_bytes > 0)::INTEGER)::BIGINT AS sized_calls,
    sum(result_bytes)::BIGINT AS result_bytes,
    max(result_bytes)::BIGINT AS largest_result,
    sum(lines_added)::BIGINT AS lines_added,
    sum(lines_removed)::BIGINT AS lines_removed
FROM internal.owned_tool_calls
WHERE $selected
GROUP BY session_no, place_no, kind_id, epoch_ms(time) // $step_ms
