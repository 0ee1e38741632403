{% set budget = headroom_get_budget('shuffle_records') -%}

-- The input of the permutation tests: all counts, or a sample of cells if the records exceed the budget.
with settings as (
    select has_group, is_number from {{ ref('headroom_settings') }}
),

counts as not materialized (
    select * from {{ ref('headroom_counts') }}
),

cell_totals as (
    select cell_id, records as cell_records from {{ ref('headroom_cell_totals') }}
),

-- A permutation either moves every record, or draws each cell's class counts, which is cheaper if the cells are few and large.
costs as (
    select
        sum(records) as cost_by_records,
        {{ headroom_get_counting_constant('cell_draw_cost') }} * max(cell_id)::bigint * coalesce(max(period), 1) as cost_by_counts
    from counts
),

method as (
    select
        not has_group and not is_number and cost_by_counts < least(cost_by_records, {{ budget }}) as has_large_cells,
        case when has_large_cells then 1 else {{ budget }} / cost_by_records end as record_share
    from costs
    cross join settings
),

-- Every record has the same inclusion probability, so the sample needs no weights. Small cells are taken in full.
-- Large cells are selected more often and then subsampled, or a few of them would dominate the result.
cell_shares as (
    select *, least(1, record_share * greatest(1, cell_records / sqrt({{ budget }}))) as cell_share
    from cell_totals
    cross join method
),

-- Records are drawn independently even within an entity, since one entity can exceed the whole budget.
selected_counts as (
    select counts.*, has_large_cells, record_share / cell_share as share
    from counts
    inner join cell_shares using (cell_id)
    where case when cell_share = 1 then true else {{ headroom_sample_uniform('cell_id', 'shuffle cells') }} < cell_share end
),

split_counts as (
    select
        count_id,
        unnest([false, true]) as is_validation,
        cell_id,
        outcome_id,
        outcome_number,
        coalesce(period, 0) as period,
        coalesce(entity_id, -1) as entity_id,
        unnest([
            {{ headroom_sample_binomial('training_records', 'share', 'shuffles training', entity_id='null::bigint') }},
            {{ headroom_sample_binomial('validation_records', 'share', 'shuffles validation', entity_id='null::bigint') }}
        ]) as records,
        has_large_cells
    from selected_counts
)

select * from split_counts
where records > 0
{{ 'limit 0' if not headroom_get_setting('shuffles') | int }}
