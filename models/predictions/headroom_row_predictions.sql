{% set sample_keys = headroom_list_sample_keys() %}
{% set counts = ref('headroom_counts') %}
{% set keyed_rows = headroom_add_sample_keys(
    ref('headroom_input_rows'), ref('headroom_evaluation'), ref('headroom_sampled_cells'), counts, ref('headroom_duplicate_stats')
) %}
{% set answer_rule = headroom_select_answer_rule(
    ref('headroom_settings'), ref('headroom_fits'), ref('headroom_decision_rules'), ref('headroom_outcomes'),
    headroom_select_vector_counts(counts, ref('headroom_evaluation_counts'))
) %}
{% set fit_predictions, initial_predictions = ref('headroom_fit_predictions'), ref('headroom_initial_predictions') %}
{% set fits, sample, outcome_scale = ref('headroom_fits'), ref('headroom_sample'), ref('headroom_outcome_scale') %}

{% if headroom_get_setting('id') is none -%}
-- headroom_id is not set.
select
    id, outcome, outcome as prediction, 0::double as flag_probability, 0::double as loss, 0::double as label_error_score,
    '' as status, 0::double as weight, row_number
from {{ ref('headroom_input_rows') }}
limit 0
{%- else -%}
with fits as (
    select * from {{ fits }}
),

-- Rows with the same keys are interchangeable, and the sample says only how many of their records each fold holds.
-- So they fill those folds in an order that their ids decide.
ordered_rows as (
    select
        *,
        sum(records) over (partition by {{ sample_keys | join(', ') }} order by md5(id::varchar), row_number) - records as record_offset
    from ({{ keyed_rows }}) as keyed_rows
),

fold_ranges as (
    select
        {{ sample_keys | join(', ') }},
        min(row_id) as row_id,
        any_value(weight) as sampling_weight,
        sum(sum(records)) over (same_keys order by fold, is_training) as end_offset,
        end_offset - sum(records) as start_offset,
        sum(sum(records)) over same_keys as sampled_records
    from {{ sample }}
    group by {{ sample_keys | join(', ') }}, fold, is_training
    window same_keys as (partition by {{ sample_keys | join(', ') }})
),

matched_rows as (
    select ordered_rows.*, row_id, sampling_weight * least(records, sampled_records - record_offset) as weight
    from ordered_rows
    left join fold_ranges
        on
            {{ headroom_match_keys('ordered_rows', 'fold_ranges', sample_keys) }}
            and record_offset >= start_offset and record_offset < end_offset
),

reference_predictions as (
    select row_id, y_pred::double[] as y_pred, list_position(y_pred, list_max(y_pred)) as predicted_class_id, loss_predictions
    from {{ fit_predictions }}
    where fit_id = (select fit_id from fits where is_reference)
),

-- A label is judged by random folds, which drift does not mislead. The training records of a forward split have the scan's two.
fold_predictions as (
    select row_id, y_pred::double[] as fold_y_pred from {{ fit_predictions }}
    semi join (select fit_id from fits where is_fold_reference) as fold_fit using (fit_id)
    union all
    select row_id, y_pred from {{ initial_predictions }}
    semi join (select fit_id from fits where split = 'scan') as scan_fit using (fit_id)
),

answer_rule as (
    {{ answer_rule }}
)

select
    id,
    outcome,
    case when y_pred is not null then {{ headroom_select_answer() }} end as prediction,
    y_pred[flag_id] as flag_probability,
    case when y_pred is not null then case training_loss
        {%- for loss in headroom_get_metrics() | map(attribute='training_loss') | unique %}
        when '{{ loss }}' then {{ headroom_compute_row_loss(loss) }}
        {%- endfor %}
    end end as loss,
    case when outcome_number is null then 1 - fold_y_pred[outcome_id] end as label_error_score,
    case
        when y_pred is not null then 'scored'
        when outcome_id is null then 'no_outcome'
        when is_evaluation and row_id is null then 'not_sampled'
        else 'not_evaluated'
    end as status,
    if(y_pred is null, 0, weight)::double as weight,
    row_number
from matched_rows
left join reference_predictions using (row_id)
left join fold_predictions using (row_id)
cross join answer_rule
cross join {{ outcome_scale }}
order by row_number
{%- endif %}
