-- Format 2: adds segment_scores
-- There were no segments, so the table is empty.
select
    '' as feature, '' as value, 0 as records, '' as metric, 0.0 as achieved, 0.0 as standard_error, 0.0 as model_score, 0 as audited_records,
    0.0 as record_share, 0.0 as loss_share, 0.0 as double_records_gain, 0.0 as double_records_gain_low, 0.0 as double_records_gain_high,
    false as is_pooled
limit 0
