-- One row for each selected interval that is active.
SELECT session_no, place_no, start_time, time, longest_gap_ms
FROM internal.owned_intervals
WHERE $selected AND longest_gap_ms <= $idle_ms
