-- Format 2: adds label_noise
-- The limit was not estimated, so the table is empty.
select
    0.0 as max_error_rate, 0.0 as max_error_rate_high, 0 as confident_records, 0.0 as error_rate, 0.0 as error_share, false as is_substantial
limit 0
