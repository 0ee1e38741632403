-- Precision and recall at every threshold on a cell's rate of the flagged class, or on the reference model's probability of it.
with cell_totals as (
    select * from {{ ref('headroom_cell_totals') }}
    where not (select is_number from {{ ref('headroom_settings') }})
),

-- A cell never seen in training has no rate and is never flagged, but its records count for recall.
rates as (
    select
        'held_out' as basis,
        {{ headroom_compute_ratio('flag_training_records', 'training_records') }} as threshold,
        sum(validation_records) as records,
        sum(flag_validation_records) as flag_records
    from cell_totals
    where validation_records > 0
    group by threshold
    union all
    select 'hindsight', flag_records / records as threshold, sum(records), sum(flag_records)
    from cell_totals
    group by threshold
    union all
    -- Single precision can put a probability just over 1. The weights are summed as decimals, so that their rounding is exact.
    select
        'reference',
        least(1, greatest(0, y_pred[flag_id])) as threshold,
        sum((records * weight)::decimal(38, 6)),
        sum((records * weight * (outcome_id = flag_id)::integer)::decimal(38, 6))
    from {{ ref('headroom_fit_predictions') }}
    inner join {{ ref('headroom_sample') }} using (row_id)
    cross join (select outcome_id as flag_id from {{ ref('headroom_outcomes') }} where is_flag) as flagged_class
    where fit_id = (select fit_id from {{ ref('headroom_fits') }} where is_reference)
    group by threshold
),

cumulative_counts as (
    select
        basis,
        threshold,
        sum(records) over higher_rates::bigint as flagged,
        sum(flag_records) over higher_rates::bigint as true_flags,
        sum(flag_records) over (partition by basis)::bigint as class_records,
        sum(records) over (partition by basis)::bigint as total_records
    from rates
    window higher_rates as (partition by basis order by threshold desc nulls last)
)

select
    basis,
    threshold,
    flagged,
    true_flags,
    true_flags / flagged as precision,
    {{ headroom_compute_ratio('true_flags', 'class_records') }} as recall,
    (false_negative_cost * (class_records - true_flags) + false_positive_cost * (flagged - true_flags)) / total_records as cost
from cumulative_counts
cross join {{ ref('headroom_settings') }}
where threshold is not null
order by basis asc, threshold desc
