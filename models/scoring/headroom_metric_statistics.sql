{% set threshold_metrics = headroom_list_metrics('has_threshold') %}
{% set statistics = [
    'support', 'y_total', 'y_squares', 'correct', 'balanced_correct', 'squared_error', 'cross_entropy',
    'absolute_error', 'relative_error', 'squared_log_error',
] %}
{% for metric in threshold_metrics %}{% do statistics.extend([metric ~ '_predicted', metric ~ '_correct']) %}{% endfor %}

with class_predictions as (
    select * from {{ ref('headroom_class_predictions') }}
),

-- The sufficient statistics of the metrics, per record. Regression has one class, which every record belongs to.
row_statistics as (
    select
        fit_id,
        batch,
        class_id,
        sample_weight,
        perturbation,
        case when is_number then 1 else y_true end as support,
        y_true as y_total,
        y_true_variance + y_true * y_true as y_squares,
        {%- for metric in threshold_metrics %}
        is_{{ metric }}_predicted::integer as {{ metric }}_predicted,
        y_true * {{ metric }}_predicted as {{ metric }}_correct,
        {%- endfor %}
        y_true * is_predicted::integer as correct,
        y_true * is_balanced_predicted::integer as balanced_correct,
        y_true_variance + (y_true - y_pred) * (y_true - y_pred) as squared_error,
        absolute_error,
        relative_error,
        squared_log_error,
        case when y_true > 0 then y_true * {{ headroom_compute_log_loss('y_pred') }} else 0 end as cross_entropy
    from class_predictions
    cross join {{ ref('headroom_settings') }}
),

batch_statistics as materialized (
    select
        fit_id,
        batch,
        class_id,
        {%- for name in statistics %}
        sum(sample_weight * {{ name }}) as {{ name }},
        sum(perturbation * {{ name }}) as perturbed_{{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from row_statistics
    group by fit_id, batch, class_id
),

class_statistics as materialized (
    select
        fit_id,
        class_id,
        {%- for name in statistics %}
        sum({{ name }}) as {{ name }},
        {%- endfor %}
        -- The number of independent records that would give the same precision (Kish, 1965).
        least(sum(support), {{ headroom_compute_ratio('sum(support) ** 2', 'sum(perturbed_support ** 2)') }}) as class_effective_size
    from batch_statistics
    group by fit_id, class_id
),

-- An entity can have records of several classes, so the overall effective size is not the sum of the classes' sizes.
fit_sizes as (
    select
        fit_id,
        least(sum(support), {{ headroom_compute_ratio('sum(support) ** 2', 'sum(perturbed_support ** 2)') }}) as overall_effective_size
    from (
        select fit_id, sum(support) as support, sum(perturbed_support) as perturbed_support from batch_statistics
        group by fit_id, batch
    ) as fit_batches
    group by fit_id
)

select *, false as is_replicate from class_statistics
inner join fit_sizes using (fit_id)
union all by name
select
    fit_id,
    class_id,
    {%- for name in statistics %}
    class_statistics.{{ name }} + {{ headroom_get_perturbation_size() }} * perturbed_{{ name }} as {{ name }},
    {%- endfor %}
    true as is_replicate,
    batch
from batch_statistics
inner join class_statistics using (fit_id, class_id)
where batch is not null
