-- One row for each UTC day with selected usage records. Those without a time are on day 0.
SELECT coalesce(epoch_ms(time), 0) // 86400000 * 86400000 AS start_ms, count(*) AS records
FROM internal.owned_usage
WHERE $selected
GROUP BY ALL
ORDER BY start_ms
