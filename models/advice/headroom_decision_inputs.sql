{% set min_records = headroom_get_constant('min_records') %}

with primary_metric as (
    select * from {{ ref('headroom_primary_metric') }}
),

options as (
    select * from {{ ref('headroom_option_gains') }}
    semi join primary_metric using (metric)
),

-- The set of candidate columns with the highest lower limit, or else the complete one. The highest of several estimates would be biased.
candidates as (
    select gain_low, gain, gain_high
    from (
        select gain_low, gain, gain_high, position from options
        where columns is not null
        union all
        select filled_gain_low, filled_gain, filled_gain_high, position from options
        where filled_gain_low > 0
    ) as column_gains
    order by gain_low desc, position asc, gain desc
    limit 1
),

forecasts as (
    select * from {{ ref('headroom_record_forecasts') }}
    inner join primary_metric using (metric)
),

outcomes as (
    select sum(records) as record_count, any_value(outcome) filter (where is_flag) as flagged_outcome from {{ ref('headroom_outcomes') }}
),

-- No skill is defined where the outcome has no variance.
evaluation_outcomes as (
    select count(baseline) = 0 as has_one_outcome from {{ ref('headroom_ceiling_intervals') }}
    where {{ headroom_has_metric_trait('is_skill') }}
),

findings as (
    select count(*) > 0 as has_urgent_finding from {{ ref('headroom_issue_status') }}
    where is_urgent
),

-- The lag of XGBoost alone says nothing about the user's model, so only the user's own counts here.
own_model as (
    select * from options
    where option = 'better_model' and model = 'own_model'
),

-- The gain from the records outside the fitted sample. If the user's model is ahead, it may have realized part of that gain.
unused_records as (
    select
        greatest(0, forecasts.gain + least(0, lag)) as unused_gain,
        forecasts.gain - unused_gain as realized_gain,
        worth between forecasts.gain_low + least(0, lag) and forecasts.gain_high + least(0, lag) as is_unused_close
    from forecasts
    left join own_model on true
    where multiple = 1
),

-- The metrics that a model which is behind on the default one may have been built for. It clearly beats the reference model as
-- that is built for the default, and it is not clearly behind the reference model as that is built for the metric.
leading_metrics as (
    select list(metric order by metrics.position) as leading_metrics
    from {{ ref('headroom_paired_differences') }}
    inner join {{ ref('headroom_metrics') }} as metrics using (metric)
    left join (select metric, conservative_bound from {{ ref('headroom_ceiling_intervals') }}) as intervals using (metric)
    where
        comparison = 'own_model' and is_overall and {{ headroom_has_metric_trait('has_ceiling') }}
        and (select chosen_metric is null from {{ ref('headroom_settings') }})
        and (select gain_low > 0 and lag > 0 from own_model)
        and (prediction_type = 'classes' or not {{ headroom_has_only_labels(ref('headroom_prediction_counts')) }})
        and gain > greatest({{ headroom_get_z_95() }} * standard_error, if(
            direction < 0, {{ headroom_get_constant('worth_loss_fraction') }} * baseline_value, {{ headroom_get_constant('default_worth') }}
        ))
        and (direction * (value - conservative_bound) < 0) is not true
),

required_records as (
    select min(records) as records_for_worth from forecasts cross join unused_records
    where gain - realized_gain >= worth
)

select
    primary_metric.metric,
    case when class_scope = 'flag' then flagged_outcome end as outcome,
    worth,
    has_urgent_finding,
    achieved is null or record_count < {{ min_records }} or has_one_outcome as is_too_small,
    has_one_outcome,
    is_solved,
    is_too_few or unbounded_reason is not distinct from 'few_records' as has_few_records,
    unbounded_reason is not null as is_unbounded,
    own_model.lag > greatest(proven_gain, unused_gain) as is_lag_largest,
    leading_metrics,
    unused_gain > proven_gain as has_unused_gain,
    is_unused_close,
    -- A model that is ahead of the reference model has realized that much of the proven gain.
    if(own_model.gain_low > 0, own_model.gain, greatest(proven_gain + least(0, own_model.lag), unused_gain)) as model_gain,
    own_model.gain_low as model_gain_low,
    own_model.gain_high as model_gain_high,
    -- The unused records and new ones may exceed the worth only together.
    unused_gain + tenfold.gain as records_gain,
    unused_gain + tenfold.gain_low as records_gain_low,
    unused_gain + tenfold.gain_high as records_gain_high,
    (select first(option order by greatest(gain, filled_gain) desc, name asc) = 'related_table' from options where name is not null)
        as is_related_best,
    candidates.gain as columns_gain,
    candidates.gain_low as columns_gain_low,
    candidates.gain_high as columns_gain_high,
    -- If the user's model is ahead, it may already be retrained.
    retraining.gain + least(0, own_model.lag) as retrain_gain,
    retraining.gain_low + least(0, own_model.lag) as retrain_gain_low,
    retraining.gain_high + least(0, own_model.lag) as retrain_gain_high,
    records_for_worth,
    case when is_too_few then round(record_count * {{ min_records }} / greatest(1, independent_records))::hugeint end as records_for_metric
from primary_metric
cross join outcomes
cross join evaluation_outcomes
cross join findings
cross join required_records
cross join leading_metrics
left join own_model on true
left join unused_records on true
left join options as tenfold on tenfold.option = 'tenfold_records'
left join candidates on true
left join options as retraining on retraining.option = 'retrain'
