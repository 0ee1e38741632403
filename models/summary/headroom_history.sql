with run as (
    select * from {{ ref('headroom_run') }}
),

decision as (
    select decision, metric as decided_on from {{ ref('headroom_decisions') }}
),

limits as (
    select metric, abs(achieved - conservative_bound) as margin, flagged_share from {{ ref('headroom_ceiling_intervals') }}
    where is_public
)

select
    built_at,
    name,
    source,
    records,
    metric,
    achieved,
    ceiling_low,
    ceiling_high,
    decision,
    metric = decided_on as is_decisive,
    margin,
    outcome,
    case when class_scope = 'flag' then flag end as flag,
    limits.flagged_share,
    evaluation
from {{ ref('headroom_ceilings') }}
inner join limits using (metric)
inner join (select metric, class_scope from {{ ref('headroom_metrics') }}) as metrics using (metric)
cross join run
cross join decision
order by metric
