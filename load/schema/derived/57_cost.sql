-- The size that selects a response's rate. A session's total does not say how long any one prompt was.
CREATE MACRO internal.context_size(whole_session, input, cache_read, cache_write) AS
    CASE WHEN whole_session THEN 0 ELSE input + cache_read + cache_write END;
