-- Format 1: adds options
-- No options were estimated, so the table is empty.
select '' as option, '' as metric, [''] as columns, 0.0 as gain_low, 0.0 as gain, 0.0 as gain_high, 0.0 as from_score
limit 0
