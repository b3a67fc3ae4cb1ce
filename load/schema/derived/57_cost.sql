-- The size that selects a response's rate. A session's total does not say how long any one prompt was.
CREATE MACRO internal.context_size(whole_session, input, cache_read, cache_write) AS
    CASE WHEN whole_session THEN 0 ELSE input + cache_read + cache_write END;

-- What a recorded model, tier and region cost in one range of time and of context size. Each range
-- includes its start and not its end. Rates are US dollars for a million tokens.
CREATE TABLE internal.rates (
    model VARCHAR, -- The model, as it was recorded.
    tier VARCHAR, -- Price tier; NULL for the standard one.
    region VARCHAR, -- Where the request was served.
    valid_from TIMESTAMP, -- From when; NULL for always.
    valid_to TIMESTAMP, -- Up to when.
    context_from BIGINT, -- From which size of the context.
    context_to BIGINT, -- Up to which size.
    input_rate DOUBLE, -- For input.
    output_rate DOUBLE, -- For output.
    cache_read_rate DOUBLE, -- For cache reads.
    cache_write_rate DOUBLE, -- For writes to the short cache.
    cache_write_1h_rate DOUBLE, -- For writes to the one-hour cache.
    web_search_fee DOUBLE, -- US dollars for one search.
    is_tier_known BOOLEAN, -- False when the standard rate stands in for the tier's.
    source VARCHAR -- Where the figures come from.
);

-- One response with its cost at the last run's prices. All columns of usage come before these.
CREATE VIEW usage_cost AS
SELECT
    u.*,
    coalesce((
        u.input * r.input_rate
        + u.output * r.output_rate
        + u.cache_read * r.cache_read_rate
        + (u.cache_write - least(u.cache_write_1h, u.cache_write)) * r.cache_write_rate
        + least(u.cache_write_1h, u.cache_write) * r.cache_write_1h_rate
    ) / 1000000 + coalesce(u.web_searches, 0) * r.web_search_fee, u.client_cost) AS cost, -- US dollars, at the rate in force or else by the client's figure; NULL if unpriced.
    r.is_tier_known -- False when the standard rate stands in for the tier's; NULL without a rate.
FROM usage u
LEFT JOIN internal.rates r
    ON r.model = u.model AND r.tier IS NOT DISTINCT FROM u.tier AND r.region IS NOT DISTINCT FROM u.region
    AND coalesce(u.time, epoch_ms(0)) >= coalesce(r.valid_from, epoch_ms(0))
    AND coalesce(u.time, epoch_ms(0)) < r.valid_to
    AND internal.context_size(u.whole_session, u.input, u.cache_read, u.cache_write) >= r.context_from
    AND internal.context_size(u.whole_session, u.input, u.cache_read, u.cache_write) < r.context_to;
