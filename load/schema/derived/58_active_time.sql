-- A stretch in which any session was active, under the last run's idle limit. None overlap or touch.
CREATE VIEW active_intervals AS
WITH active AS (
    SELECT start_time, time AS end_time
    FROM internal.owned_intervals
    WHERE longest_gap_ms <= (SELECT idle_ms FROM store_info) AND start_time < time
), compared AS (
    SELECT *, max(end_time) OVER (ORDER BY start_time, end_time ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS covered
    FROM active
), numbered AS (
    SELECT *, count(*) FILTER (WHERE start_time > covered) OVER (ORDER BY start_time) AS stretch
    FROM compared
)
SELECT
    min(start_time) AS start_time, -- Its start.
    max(end_time) AS end_time, -- Its end.
    (epoch_ms(max(end_time)) - epoch_ms(min(start_time))) / 1000 AS seconds -- Its length.
FROM numbered
GROUP BY stretch;
