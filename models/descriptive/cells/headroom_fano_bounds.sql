-- Four estimates of the conditional entropy H(Y|X), and the lower bound on the error rate that Fano's inequality gives for each.
with settings as (
    select is_number from {{ ref('headroom_settings') }}
),

classes as (
    select * from {{ ref('headroom_class_splits') }}
),

outcomes as (
    select * from {{ ref('headroom_outcomes') }}
),

cell_outcomes as (
    select * from {{ ref('headroom_cell_outcomes') }}
    where not (select is_number from settings)
),

-- Equal counts are merged, so that logarithms are taken of few rows. A row with a null outcome_id is a cell total.
count_frequencies as materialized (
    select outcome_id, records, training_records, sum(scored_records) as scored_records, count(*) as cells
    from (
        select
            outcome_id,
            sum(cell_outcomes.records) as records,
            sum(cell_outcomes.training_records) as training_records,
            sum(cell_outcomes.validation_records * (classes.scored_records > 0)::integer) as scored_records
        from cell_outcomes
        inner join classes using (outcome_id)
        group by grouping sets ((cell_id, outcome_id), (cell_id))
    )
    group by all
),

-- The total entropy is the sum of n log n over cells, minus that sum over their outcomes. Singleton cells add 0.
size_weights as (
    select
        records as size,
        sum(case when outcome_id is null then cells else -cells end) as weight,
        sum(cells * records) filter (where outcome_id is null) as size_records
    from count_frequencies
    group by size
),

within_cells as (
    select
        greatest(0, {{ headroom_sum_deterministic('weight * ' ~ headroom_compute_plogp('size')) }}) as total_bits,
        sum(size_records) as all_records,
        coalesce(sum(size_records) filter (where size > 1), 0) as repeated_records
    from size_weights
),

information as (
    {{ headroom_compute_information('(select *, 1 as subset_id from count_frequencies)', 'subset_id', 'classes') }}
),

estimates as (
    select
        1 as sort_order,
        'outcome' as estimate,
        -{{ headroom_sum_deterministic(headroom_compute_plogp('share')) }} as bits,
        sum(records) as records
    from outcomes
    union all
    select 2, 'all_cells', total_bits / all_records, all_records from within_cells
    union all
    select 3, 'repeated_cells', {{ headroom_compute_ratio('total_bits', 'repeated_records') }}, repeated_records from within_cells
    union all
    select
        4,
        'held_out',
        {{ headroom_compute_baseline_bits() }} - (select bits from information),
        sum(scored_records)
    from classes
)

select
    estimate,
    bits,
    records::bigint as records,
    {{ headroom_compute_fano_floor('bits', 'class_count') }} as error_floor,
    estimate in ('all_cells', 'repeated_cells') as is_bound
from estimates
cross join (select count(*) as class_count from classes)
where not (select is_number from settings)
order by sort_order
