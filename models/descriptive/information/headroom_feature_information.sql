-- Held-out information of each single feature; for a number outcome, the held-out variance explained.
with classes as (
    select * from {{ ref('headroom_class_splits') }}
),

features as (
    select * from {{ ref('headroom_features') }}
),

bin_counts as (
    select * from {{ ref('headroom_bin_outcome_counts') }}
),

code_counts as (
    select * from {{ ref('headroom_code_outcome_counts') }}
),

cell_outcomes as (
    select * from {{ ref('headroom_cell_outcomes') }}
),

settings as (
    select is_number from {{ ref('headroom_settings') }}
),

-- Bins can hide what a number's exact values carry, as when each value stands for a class. So both are scored.
counts as (
    select false as is_exact, * rename (bin as code)
    from bin_counts
    union all
    select true, *
    from code_counts
    semi join (
        select feature_id from features
        where
            distinct_values * {{ headroom_get_counting_constant('min_records_per_exact_value') }}
            <= (select sum(training_records) from classes)
    ) using (feature_id)
),

-- A row with a null outcome_id is the total of one value.
value_counts as materialized (
    select
        feature_id,
        is_exact,
        outcome_id,
        sum(counts.records) as records,
        sum(counts.training_records) as training_records,
        sum(counts.validation_records * (classes.scored_records > 0)::integer) as scored_records,
        sum(counts.validation_records) as validation_records,
        sum(training_total) as training_total,
        sum(validation_total) as validation_total
    from counts
    inner join classes using (outcome_id)
    group by grouping sets ((feature_id, is_exact, code, outcome_id), (feature_id, is_exact, code))
),

information as (
    {{ headroom_compute_information('value_counts', 'feature_id, is_exact', 'classes') }}
    having not (select is_number from settings)
),

feature_totals as (
    select
        feature_id,
        is_exact,
        count(*) filter (where outcome_id is null) as cells,
        avg(records) filter (where outcome_id is null) as mean_cell_size,
        count(outcome_id) = cells and bool_and(training_records > 0) as determines_outcome,
        sum({{ headroom_compute_error_reduction('validation_records') }})
        filter (where outcome_id is null) as error_reduction
    from value_counts
    group by feature_id, is_exact
),

baseline as (
    select
        {{ headroom_compute_baseline_bits() }} as baseline_bits,
        (select sum(validation_squares) from cell_outcomes) as baseline_error
    from classes
)

select
    feature, bits, distinct_values, mean_cell_size, cells, kind,
    -- Shrinkage leaves some log-loss even to a feature that determines the outcome, so its share is set to 1.
    case when determines_outcome and bits > 0 then 1 else {{ headroom_compute_ratio('bits', 'baseline_bits') }} end as uncertainty_share,
    {{ headroom_round_deterministic(headroom_compute_ratio('error_reduction', 'baseline_error')) }} as variance_explained
from features
inner join feature_totals using (feature_id)
left join information using (feature_id, is_exact)
cross join baseline
qualify row_number() over (partition by feature_id order by coalesce(bits, variance_explained) desc nulls last, is_exact asc) = 1
order by coalesce(bits, variance_explained) desc nulls last, feature_id asc
