with metrics as (
    select * from {{ ref('headroom_metrics') }}
    where is_public
),

-- Amounts get as many decimals as give three digits to the reference model's cost, or to its smallest error in the outcome's units.
amount_format as (
    select greatest(0, 2 - floor(log10(min(greatest(achieved, min_worth)))))::integer as amount_decimals
    from {{ ref('headroom_ceiling_intervals') }}
    where {{ headroom_has_metric_trait('has_units') }}
)

select
    metric,
    regexp_replace(label, '^an? ', '') as label,
    direction,
    lowest,
    highest,
    is_percent,
    flagged_share,
    case when has_units then amount_decimals end as unit_decimals
from metrics
cross join amount_format
order by position
