-- Fails with each pair of results that violates an inequality known from theory.
with hindsight as (
    select accuracy_bound from {{ ref('headroom_accuracy_bounds') }}
    where min_cell_size = 1
),

orderings as (
    select 'the baseline is within the hindsight bound' as claim, share as smaller, accuracy_bound as larger
    from {{ ref('headroom_outcomes') }} cross join hindsight
    union all
    select 'Fano is no tighter than counting', error_floor, 1 - accuracy_bound
    from {{ ref('headroom_fano_bounds') }} cross join hindsight
    where estimate = 'all_cells'
    union all
    select 'more features give more cells', lag(cells) over (order by size), cells
    from {{ ref('headroom_information_by_size') }}
    union all
    -- The scoring and descriptive layers compute the hindsight bound independently. Each value must be at most
    -- the other, and the scorer's must not be null. Evaluation records have a bound of their own.
    select 'the scorer agrees with the counting', unnest([bound, hindsight_bound]), unnest([coalesce(hindsight_bound, -1), bound])
    from (
        select 'accuracy' as metric, accuracy_bound as bound from hindsight
        union all
        select 'r_squared', r_squared_bound from {{ ref('headroom_variance_bounds') }}
        where min_cell_size = 1
    ) as counted
    left join {{ ref('headroom_ceilings') }} using (metric)
    where (select evaluation = 'random_folds' from {{ ref('headroom_evaluation') }})
)

select * from orderings
where smaller > larger + 1e-7 * greatest(1, abs(larger))
