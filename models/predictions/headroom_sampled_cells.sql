{% set layout = headroom_get_bit_layout(ref('headroom_features')) %}
{% set max_rows_per_cell = headroom_get_constant('max_rows_per_cell') %}
{% set reserved_share = headroom_get_constant('reserved_share') %}
{% set cell_totals, cell_outcomes = ref('headroom_cell_totals'), ref('headroom_cell_outcomes') %}

-- The evaluation records and the others are sampled separately, so their outcomes cannot affect the training sample.
with counts as not materialized (
    {{ headroom_select_vector_counts(ref('headroom_counts'), ref('headroom_evaluation_counts')) }}
),

evaluation as (
    select * from {{ ref('headroom_evaluation') }}
),

{% if headroom_has_evaluation_setting() -%}
vectors as (
    select vector_id, cell_id, time_code, is_evaluation, sum(records)::bigint as records from counts
    group by all
),

-- The halves of a numeric outcome depend on all records, so each side is divided at its own mean instead.
vector_outcomes as (
    select
        vector_id,
        is_evaluation,
        if(evaluation = 'random_folds' or outcome_number is null, outcome_id, (outcome_number > side_mean + 1e-9)::integer) as outcome_id,
        records
    from counts
    inner join (
        select is_evaluation, weighted_avg(outcome_number, records) as side_mean from counts group by all
    ) as means using (is_evaluation)
    cross join evaluation
),
{%- else -%}
vectors as not materialized (
    select cell_id as vector_id, cell_id, null::integer as time_code, true as is_evaluation, records from {{ cell_totals }}
),

vector_outcomes as not materialized (
    select cell_id as vector_id, true as is_evaluation, outcome_id, records from {{ cell_outcomes }}
),
{%- endif %}

audited_vectors as (
    select vector_id, audited_records
    from (
        select cell_id, time_code, sum(records) over () as audited_records from {{ ref('headroom_prediction_counts') }}
        cross join evaluation
        where {{ headroom_is_evaluation() }}
    ) as audited
    inner join vectors on audited.cell_id = vectors.cell_id and audited.time_code is not distinct from vectors.time_code and is_evaluation
),

-- However tight the budget, it allows enough rows to score each class.
row_budget as (
    select
        settings.is_number,
        -- A vector becomes one sample row per fold, or more if entities or a numeric outcome split it.
        case when settings.has_group or settings.is_number then {{ max_rows_per_cell }} else 4 end as rows_per_cell,
        class_count,
        greatest(
            {{ headroom_get_constant('min_sampled_rows') }},
            {{ headroom_get_constant('min_records') }} * class_count,
            least(
                {{ headroom_get_budget('curve_rows') }},
                {{ headroom_get_budget('ceiling_terms') }} / class_count
                / greatest(feature_count, {{ headroom_get_constant('min_costed_features') }})
            )
        ) as total_max_rows
    from {{ ref('headroom_settings') }} as settings
    cross join (select count(*) as class_count from {{ ref('headroom_outcomes') }}) as classes
    cross join (
        select count_if(is_feature) + {{ headroom_get_text_constant('costed_features') }} * count_if(is_unstructured) as feature_count
        from {{ ref('headroom_columns') }}
    ) as features
),

side_sizes as (
    select
        is_evaluation,
        sum(least(records, rows_per_cell)) as row_count,
        sum(least(records, rows_per_cell) * records::hugeint) as row_records
    from vectors
    cross join row_budget
    group by is_evaluation
),

-- The sides share the budget in proportion to their sizes, but neither gets less than the reserved share of a budget that binds.
side_budgets as (
    select
        *,
        if(sum(row_count) over () > total_max_rows and count(*) over () > 1, {{ reserved_share }}, 0) as min_share,
        least(1 - min_share, greatest(min_share, row_count / sum(row_count) over ())) as budget_share,
        total_max_rows * budget_share as max_rows
    from side_sizes
    cross join row_budget
),

-- Vectors are sampled with probability proportional to size, which reaches 1 at `certainty_size` records.
-- So no large vector gets a large weight and dominates an estimate.
sampling_plan as (
    select
        is_evaluation,
        class_count,
        budget_share,
        case when row_count > max_rows then row_records / max_rows else 1 end as certainty_size,
        max_rows * {{ reserved_share }} as reserved_rows,
        case when is_number then max_rows / count_rows else 1 end as row_fraction
    from side_budgets
    inner join (select is_evaluation, count(*) as count_rows from counts group by all) as side_counts using (is_evaluation)
),

class_weight_caps as (
    select is_evaluation, outcome_id, sum(records) * class_count / reserved_rows as max_weight
    from vector_outcomes
    inner join sampling_plan using (is_evaluation)
    group by is_evaluation, outcome_id, class_count, reserved_rows, certainty_size
    having max_weight < certainty_size
),

-- A vector of weight w is sampled with probability 1 / w. Capping w reserves part of the sample for each rare class,
-- and for the evaluation records that have the user's predictions.
vector_weight_caps as (
    select vector_id, min(max_weight) as max_weight
    from (
        select vector_id, max_weight from vector_outcomes
        inner join class_weight_caps using (is_evaluation, outcome_id)
        union all
        select vector_id, audited_records / reserved_rows from audited_vectors
        inner join sampling_plan on is_evaluation
    ) as caps
    group by vector_id
),

-- Weights are integers, which keeps their sums exact.
vector_weights as (
    select
        vector_id,
        cell_id,
        time_code,
        is_evaluation,
        budget_share,
        ceil(certainty_size / records)::double as uncapped_weight,
        least(uncapped_weight, ceil(max_weight)) as weight,
        -- Each value of a numeric outcome is a row, so a large vector keeps only one record in `thinning_factor`.
        ceil(1 / greatest(row_fraction * weight, {{ max_rows_per_cell }} / records)) as thinning_factor
    from vectors
    inner join sampling_plan using (is_evaluation)
    left join vector_weight_caps using (vector_id)
)

select
    vector_id,
    cell_id,
    time_code,
    is_evaluation,
    budget_share,
    weight,
    thinning_factor,
    weight / uncapped_weight as class_weight,
    {{ headroom_unpack_codes(layout, 'cell_keys') }} as codes
from vector_weights
inner join {{ ref('headroom_cell_keys') }} as cell_keys using (cell_id)
-- Without a time, both sides of a cell share a draw, so a sampled evaluation record keeps its duplicates among the training records.
where weight = 1 or {{ headroom_sample_uniform('if(time_code is null, cell_id, vector_id)', 'sampled cells') }} * weight < 1
