-- Format 2: adds feature_shift
-- Shift was not measured, so the table is empty.
select '' as feature, 0.5 as shift_score, false as is_shifted, 0.0 as z
limit 0
