{{ config(materialized='headroom_view') }}
{% set threshold_metrics = headroom_list_metrics('has_threshold') %}
{% set losses = headroom_list_metrics('has_own_fits', 'training_loss') %}

with fits as (
    select * from {{ ref('headroom_fits') }}
),

fit_rules as (
    select
        fit_id,
        {%- for metric in threshold_metrics %}
        any_value(rule) filter (where metric = '{{ metric }}') as {{ metric }}_rule{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('headroom_decision_rules') }}
    group by fit_id
),

audited_classes as (
    select outcome_id, sum(sample_weight) as audited_weight from {{ ref('headroom_audit_rows') }}
    where is_audited
    group by outcome_id
),

class_sizes as (
    select
        outcome_id,
        sum(records) filter (where is_training) as training_records,
        sum(records) filter (where is_evaluation) as evaluation_records
    from ({{ headroom_select_vector_counts(ref('headroom_counts'), ref('headroom_evaluation_counts')) }}) as counts
    group by outcome_id
),

-- For balanced accuracy, each probability is divided by its class's frequency before the argmax. The compared estimators
-- use the plain argmax, as in scikit-learn. So does the reference model if the user's model gives no probabilities,
-- which keeps that comparison fair. A forward fit knows only the training records' frequencies.
fit_class_weights as (
    select
        fit_id,
        list(case
            when is_compared or period is not null then 1
            when split in ('folds', 'simulated') then coalesce(1 / evaluation_records, 0)
            when split <> 'audited' then coalesce(1 / training_records, 0)
            when (select count(y_pred) = 0 from {{ ref('headroom_prediction_counts') }}) then 1
            else coalesce(1 / audited_weight, 0)
        end order by outcome_id) as class_weights
    from fits
    cross join class_sizes
    left join audited_classes using (outcome_id)
    group by fit_id
),

-- A segment's fit answers as its source does in the whole table.
fit_answers as (
    select fits.fit_id, class_weights, fit_rules.* exclude (fit_id)
    from fits
    inner join fit_class_weights on fits.source_fit_id = fit_class_weights.fit_id
    left join fit_rules on fits.source_fit_id = fit_rules.fit_id
),

row_classes as (
    select
        *,
        list_position(y_pred, list_max(y_pred)) as predicted_class_id,
        list_transform(list_zip(y_pred, class_weights), lambda pair: pair[1] * pair[2]) as weighted_probabilities,
        list_position(weighted_probabilities, list_max(weighted_probabilities)) as balanced_class_id,
        {%- for metric in threshold_metrics %}
        {{ headroom_apply_decision_rule(metric ~ '_rule') }} as {{ metric }}_class_id,
        {%- endfor %}
        {%- for loss in losses %}
        {{ headroom_compute_row_loss(loss) }} as {{ loss }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('headroom_scored_rows') }}
    inner join fit_answers using (fit_id)
    cross join {{ ref('headroom_outcome_scale') }}
)

select
    fit_id,
    batch,
    sample_weight,
    perturbation,
    class_id,
    class_y_pred as y_pred,
    coalesce(outcome_number, (class_id = outcome_id)::integer, class_y_pred) as y_true,
    case when outcome_id is null then y_true * (1 - y_true) else 0 end as y_true_variance,
    class_id = predicted_class_id as is_predicted,
    class_id = balanced_class_id as is_balanced_predicted,
    {%- for metric in threshold_metrics %}
    class_id = {{ metric }}_class_id as is_{{ metric }}_predicted,
    {%- endfor %}
    {{ losses | join(', ') }}
from (
    select
        fit_id, batch, sample_weight, perturbation, outcome_id, outcome_number, columns('_class_id$'), {{ losses | join(', ') }},
        generate_subscripts(y_pred, 1) as class_id, unnest(y_pred) as class_y_pred
    from row_classes
) as unnested
union all
select
    fit_id, null, sample_weight, 0, class_id, y_pred, y_pred, y_true_variance, is_predicted, is_balanced_predicted,
    {%- for metric in threshold_metrics %}
    coalesce({{ headroom_apply_decision_rule_to_class(metric ~ '_rule') }}, is_predicted),
    {%- endfor %}
    {{ losses | join(', ') }}
from {{ ref('headroom_oracle_predictions') }} as oracle_predictions
inner join fits on oracle_predictions.learner = fits.learner and fits.split = 'oracle'
left join fit_rules using (fit_id)
