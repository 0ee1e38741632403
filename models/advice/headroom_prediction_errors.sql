{#- Predictions this many times as dispersed as the outcome are in a smaller unit. #}
{%- set max_deviation_ratio = 5 %}
{#- Logarithms and roots average under 70% of the outcome's mean, with a calibration slope over 2. Under 25%, the slope is
    not required, since one extreme outcome can make it insignificant. #}
{%- set low_mean_ratio = 0.7 %}
{%- set very_low_mean_ratio = 0.25 %}
{%- set max_slope = 2 %}
{#- A model of the median is too low for half of the records, however skewed the outcome is. #}
{%- set max_underpredicted_share = 0.8 %}
{#- If the outcome's mean is within 4 standard errors of 0, rescaling and shrinkage differ only in degree. #}
{%- set min_mean_z = 4 %}
{%- set max_centred_slope = 10 %}
{#- Standardising an outcome of 0 and restoring it leaves a rounding error below this, in standard deviations. #}
{%- set zero_tolerance = 1e-9 %}

with model_audit as (
    select * from {{ ref('headroom_model_audit') }}
),

prediction_counts as not materialized (
    select * from {{ ref('headroom_prediction_counts') }}
),

outcome_scale as (
    select * from {{ ref('headroom_outcome_scale') }}
),

-- After a shift, a valid model can score below chance, and below the evaluation records' own mean. So it is judged
-- against the forward reference model, and against the mean of the training records.
forward_scores as (
    select
        metric,
        any_value(value) filter (where is_reference) as forward_score,
        any_value(value) filter (where split = 'pooled') as training_baseline
    from {{ ref('headroom_scores') }}
    inner join {{ ref('headroom_fits') }} using (fit_id)
    where is_overall and (select evaluation <> 'random_folds' from {{ ref('headroom_evaluation') }})
    group by metric
),

audit_flags as (
    select
        coalesce(min(records), 0) < {{ headroom_get_constant('min_records') }} as is_too_few,
        bool_or(beats_ceiling) as beats_ceiling,
        bool_or(score_high < 0.5 and coalesce(forward_score > 0.5, true)) filter (where metric = 'roc_auc') as is_reversed,
        bool_or(score_high < least(0, training_baseline, forward_score)) filter (where {{ headroom_has_metric_trait('is_skill') }})
            as is_worse_than_baseline,
        -- The best answer under a relative error can be a small fraction of the mean.
        bool_or(score_high < baseline) filter (where {{ headroom_has_metric_trait('has_own_fits') }}) is true as suits_own_loss
    from model_audit
    inner join (select metric, baseline from {{ ref('headroom_ceiling_intervals') }}) as baselines using (metric)
    left join forward_scores using (metric)
),

-- With two classes, the probability of the predicted class is never under 0.5.
prediction_flags as (
    select
        max(len(y_pred)) = 2 and greatest(min(y_pred[1]), min(y_pred[2])) >= 0.5 as is_never_under_half,
        abs(sum(records * (y_pred[1] - outcome_number))) / sum(records) > {{ headroom_get_constant('max_prediction_bias') }}
            as is_biased
    from prediction_counts
),

-- Both are in standard deviations of the outcome, measured from 0, and negated if the outcome's mean is negative.
numbers as (
    select
        records,
        if(outcome_mean < 0, -1, 1) * (outcome_number + outcome_mean / outcome_spread) as actual,
        if(outcome_mean < 0, -1, 1) * (y_pred[1] + outcome_mean / outcome_spread) as predicted
    from prediction_counts
    cross join outcome_scale
    where outcome_number is not null
),

means as (
    select sum(records) as record_count, weighted_avg(actual, records) as actual_mean, weighted_avg(predicted, records) as predicted_mean
    from numbers
    having min(predicted) < max(predicted)
),

calibration as (
    select
        weighted_avg((actual - actual_mean) ** 2, records) as actual_variance,
        weighted_avg((predicted - predicted_mean) ** 2, records) as predicted_variance,
        weighted_avg((actual - actual_mean) * (predicted - predicted_mean), records) / predicted_variance as slope,
        sqrt(greatest(0, actual_variance / predicted_variance - slope ** 2) / any_value(record_count)) as slope_standard_error,
        slope - {{ headroom_get_z_95() }} * slope_standard_error as slope_low,
        any_value(predicted_mean / actual_mean) as mean_ratio,
        min(actual) > -{{ zero_tolerance }}
        or any_value(actual_mean * sqrt(record_count)) > {{ min_mean_z }} * sqrt(actual_variance) as has_nonzero_mean,
        -- Zeros and low predictions are omitted: there a logarithm can exceed the outcome, and a median can be 0.
        weighted_avg(
            (actual > predicted)::integer, if(actual > {{ zero_tolerance }} and predicted > predicted_mean, records, null)
        ) as underpredicted_share
    from numbers
    cross join means
),

scale_flags as (
    select
        sqrt(predicted_variance / nullif(actual_variance, 0)) > {{ max_deviation_ratio }} or case
            when has_nonzero_mean then
                underpredicted_share > {{ max_underpredicted_share }}
                and mean_ratio < if(
                    slope_low > {{ max_slope }}, {{ low_mean_ratio }}, {{ very_low_mean_ratio }}
                )
            else slope_low > {{ max_centred_slope }}
        end as is_rescaled
    from calibration
),

errors as (
    select
        case
            when is_too_few and exists (select 1 from prediction_counts) then 'too_few'
            when beats_ceiling then 'beats_ceiling'
            when is_reversed and not (is_never_under_half and is_worse_than_baseline) then 'reversed'
            when is_never_under_half and is_worse_than_baseline then 'confidence'
            when (is_rescaled or (is_biased and is_worse_than_baseline)) and not suits_own_loss then 'scale'
        end as error_type,
        is_reversed
    from audit_flags
    cross join prediction_flags
    cross join scale_flags
)

select
    'predictions' as kind,
    'prediction_errors' as detector,
    null::integer as feature_id,
    null::integer as other_feature_id,
    struct_pack(error_type, is_reversed) as details
from errors
where error_type is not null
{%- if headroom_get_setting('predictions') is none %}
limit 0
{%- endif %}
