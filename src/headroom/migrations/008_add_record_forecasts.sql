-- Format 2: adds record_forecasts
-- `options` holds the forecasts for 2 and 10 times the records.
select
    metric,
    case option when 'double_records' then 2 else 10 end as multiple,
    multiple * (select records from run) as records,
    gain_low,
    gain,
    gain_high
from options
where option in ('double_records', 'tenfold_records')
