-- Format 2: adds interactions
-- The residuals were not scanned, so the table is empty.
select
    [''] as features, '' as derived_key, 0 as bin_count, 0.0 as z, 0.0 as gain, 0.0 as gain_high, false as is_in_reference
limit 0
