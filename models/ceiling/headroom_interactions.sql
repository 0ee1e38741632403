with patterns as (
    {{ headroom_select_distinct_patterns(ref('headroom_residual_patterns')) }}
),

-- The refit of the folds was discarded if it left their squared error exactly as it was.
refitted_patterns as (
    select column_ids from {{ ref('headroom_residual_patterns') }}
    where
        list_contains(fit_ids, (select fit_id from {{ ref('headroom_fits') }} where is_reference))
        and (split = 'scan' or (select bool_or(initial_loss_ratio <> 1) from {{ ref('headroom_excess_risk_ratios') }}))
),

column_names as (
    select map(list(column_id), list(name)) as names from {{ ref('headroom_columns') }}
)

select
    list_transform(column_ids, lambda column_id: names[column_id]) as features,
    derived_key,
    bin_count,
    z,
    gain,
    gain_high,
    column_ids in (select column_ids from refitted_patterns) as is_in_reference
from patterns
cross join column_names
order by z desc, column_ids asc
