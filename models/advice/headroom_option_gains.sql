with intervals as (
    select * from {{ ref('headroom_ceiling_intervals') }}
    where is_public
),

differences as (
    select * from {{ ref('headroom_paired_differences') }}
    where is_overall
),

forecasts as (
    select * from {{ ref('headroom_record_forecasts') }}
),

-- The user's predictions are ignored if they look mistaken.
valid_audit as (
    select * from {{ ref('headroom_model_audit') }}
    where not exists (select 1 from {{ ref('headroom_prediction_errors') }})
),

candidate_fits as (
    select fit_id, candidate_columns as columns, candidate_name as name, is_related, filled_share from {{ ref('headroom_fits') }}
),

-- A better model's gain is measured from the user's model, or else from XGBoost alone. `lag` is the deficit to the reference model.
starting_models as (
    select metric, 'own_model' as model, score, lag, lag_standard_error, headroom_high, records as audited_records from valid_audit
    union all
    select metric, comparison, value, -gain, standard_error, null, null
    from differences
    anti join valid_audit using (metric)
    where comparison = 'plain_boosting'
),

-- Above a budget, the reference model is trained on a sample. This is the forecast gain from the rest of the existing records.
unused_record_gains as (
    select metric, gain_low as unused_gain_low, gain as unused_gain from forecasts
    where multiple = 1
),

-- No pretrained model is fitted. Such a model behaves as if it had more records, so their forecast allows for it.
pretrained_gains as (
    select metric, max(gain_high) as pretrained_gain_high from forecasts
    where multiple <= {{ headroom_get_constant('pretrained_record_multiple') }}
    group by metric
),

additional_record_gains as (
    select
        metric,
        multiple,
        achieved + direction * unused_gain as from_score,
        least(gain - unused_gain, gain_low - unused_gain_low) as added_gain_low,
        gain - unused_gain as added_gain,
        gain_high - unused_gain as added_gain_high
    from forecasts
    inner join unused_record_gains using (metric)
    inner join intervals using (metric)
),

-- A better model gains the lag, plus what the reference model is known to miss: by duplicates, or by the unused records.
model_gains as (
    select
        metric,
        score as from_score,
        coalesce(headroom_high, greatest(0, lag + max_gain)) as gain_to_ceiling,
        lag + greatest(proven_gain, unused_gain) as known_gain,
        {{ headroom_get_z_90() }} * lag_standard_error as margin,
        least(gain_to_ceiling, greatest(0, lag + greatest(proven_gain, unused_gain_low) - margin)) as gain_low,
        least(gain_to_ceiling, greatest(0, known_gain)) as gain,
        least(gain_to_ceiling, greatest(0, lag + greatest(proven_gain, pretrained_gain_high) + margin)) as gain_high
    from starting_models
    inner join intervals using (metric)
    left join unused_record_gains using (metric)
    left join pretrained_gains using (metric)
),

-- Under shift, two fits of the same learners can differ widely. So new columns must also beat the reference model, if it
-- was scored on the same records. Otherwise one poor fit without them would count as their gain.
candidate_baseline as (
    select
        evaluation <> 'random_folds'
        and (select count(candidate_codes) = count(*) from {{ ref('headroom_sample') }}) as includes_reference
    from {{ ref('headroom_evaluation') }}
),

-- The standard error covers the sampling of the scored records, so it is inflated to cover the variance of the two fits too.
refitted_gains as (
    select
        metric, comparison, columns, name, filled_share, achieved,
        comparison = 'retrain' as is_retrain,
        case when is_retrain then 'retrain' when is_related then 'related_table' else 'candidate_columns' end as option,
        -- New columns can pass the ceiling, and a retrained model cannot.
        if(is_retrain, max_gain, gap) as gain_limit,
        {{ headroom_get_z_90() }} * {{ headroom_get_constant('training_variance_factor') }} * standard_error as margin,
        if(comparison = 'candidates' and includes_reference, greatest(0, direction * (achieved - baseline_value)), 0) as reference_lead,
        -- These gains are never negative, since a model can ignore a column, and retraining is optional.
        least(gain_limit, greatest(0, differences.gain - reference_lead - margin)) as refit_gain_low,
        least(gain_limit, greatest(0, differences.gain - reference_lead)) as refit_gain,
        least(gain_limit, greatest(0, differences.gain) + margin) as refit_gain_high
    from differences
    inner join candidate_fits using (fit_id)
    inner join intervals using (metric)
    cross join candidate_baseline
    where comparison in ('candidates', 'filled_candidates', 'retrain')
),

options as (
    select 1 as option_position, 'better_model' as option, metric, null as columns, gain_low, gain, gain_high, from_score from model_gains
    union all
    select 2, if(multiple = 2, 'double_records', 'tenfold_records'), metric, null, added_gain_low, added_gain, added_gain_high, from_score
    from additional_record_gains
    where multiple in (2, 10)
    union all
    select
        4, 'any_model', metric, null, gain_low,
        least(gain_to_ceiling, greatest(gain, known_gain + coalesce(max_added_gain, 0))), gain_to_ceiling, from_score
    from model_gains
    left join (select metric, max(added_gain) as max_added_gain from additional_record_gains group by metric) as maxima using (metric)
    union all by name
    select
        if(is_retrain, 1, 3) as option_position, option, metric, columns, name,
        refit_gain_low as gain_low, refit_gain as gain, refit_gain_high as gain_high, achieved as from_score
    from refitted_gains
    where comparison <> 'filled_candidates'
),

filled_gains as (
    select metric, name, filled_share, refit_gain_low, refit_gain, refit_gain_high from refitted_gains
    where comparison = 'filled_candidates'
)

select
    row_number() over (
        order by intervals.position asc, option_position asc, name is null desc, if(name is null, 0, gain) desc, option asc, name asc
    ) as position,
    option,
    metric,
    columns,
    {{ headroom_round_deterministic('gain_low', 'unit') }} as gain_low,
    {{ headroom_round_deterministic('gain', 'unit') }} as gain,
    {{ headroom_round_deterministic('gain_high', 'unit') }} as gain_high,
    from_score,
    name,
    filled_share,
    {%- for gain in ['gain_low', 'gain', 'gain_high'] %}
    {{ headroom_round_deterministic('refit_' ~ gain, 'unit') }} as filled_{{ gain }},
    {%- endfor %}
    model,
    lag,
    audited_records
from options
inner join intervals using (metric)
left join starting_models using (metric)
left join filled_gains using (metric, name)
