{% set min_records = headroom_get_constant('min_records') %}

with settings as (
    select * from {{ ref('headroom_settings') }}
),

phrases as (
    select * from {{ ref('headroom_phrases') }}
),

intervals as (
    select * from {{ ref('headroom_ceiling_intervals') }}
),

primary_interval as (
    select * from {{ ref('headroom_primary_metric') }}
    cross join phrases
),

-- The user's model, unless its predictions look mistaken.
own_scores as (
    select metric, from_score as own_score, audited_records from {{ ref('headroom_option_gains') }}
    where option = 'better_model' and model = 'own_model'
),

target_statements as (
    select
        row_number() over (order by metric <> primary_metric, metric) as rank,
        'The target, ' || {{ headroom_format_named_score('metric', 'target') }} || ', is ' || case
            when status = 'reached' then if(
                not is_met_by_own_model, 'reachable: your model falls short of it, but ' || reference, 'reached: a model'
            ) || ' gets ' || {{ headroom_format_score('metric', 'reached_score') }} || ' or better, allowing for sampling error.'
            when status = 'out_of_reach'
                then 'out of reach: no model on these columns should beat ' || {{ headroom_format_score('metric', 'optimistic_bound') }}
                    || '.'
            when exists (select 1 from {{ ref('headroom_issue_status') }} where kind = 'predictions' and is_urgent)
                then 'undecided until you have checked your predictions.'
            else 'undecided: the best possible lies between ' || {{ headroom_format_score('metric', 'ceiling_low') }}
                || ' and ' || {{ headroom_format_score('metric', 'ceiling_high') }} || '.' || case
                    when is_met_by_own_model then ' Your model meets it, but by less than chance could explain.'
                    when records_needed_low is null then ''
                    when records_needed is null
                        then ' It would probably take over {{ headroom_get_constant("max_forecast_multiple") }} times the records.'
                    when direction * achieved >= direction * target
                        then ' The score achieved meets it, but by less than chance could explain.'
                    when records_needed <= total_records then ' A model that learns from all your records would probably meet it.'
                    else ' It would take about ' || {{ headroom_format_rounded_integer('records_needed') }} || ' records in all ('
                        || {{ headroom_format_rounded_integer('records_needed_low') }}
                        || coalesce(' to ' || {{ headroom_format_rounded_integer('records_needed_high') }}, ' or more') || ').'
                end
        end as statement
    from {{ ref('headroom_targets') }}
    inner join (select metric, direction, achieved, optimistic_bound from intervals) as target_intervals using (metric)
    cross join phrases
),

-- The primary metric's row if there is one. Predictions that look mistaken get a finding instead.
audit as (
    select * from {{ ref('headroom_model_audit') }}
    cross join phrases
    where not exists (select 1 from {{ ref('headroom_prediction_errors') }})
    qualify row_number() over (order by metric = primary_metric desc, metric asc) = 1
),

audit_statement as (
    select
        reference_score - score - lag as tie_penalty,
        'On the ' || {{ headroom_format_count('records', 'record') }} || ' with a prediction'
        || coalesce(' among ' || case when records < evaluation_records then evaluation_phrase end, '') || ', your model gets '
        || {{ headroom_format_named_score('metric', 'score') }}
        || ' and ' || reference || ' ' || {{ headroom_format_score('metric', 'reference_score') }} || '.' || case
            when metric = 'average_precision' and tie_penalty > 0.0005
                then printf(' Ties in your probabilities cost you %.3f, which is no real loss.', round(tie_penalty, 3))
            else ''
        end || coalesce(
            ' Yours has at least ' || {{ headroom_format_percent('nullif(completeness_low, 0)') }}
            || ' of the attainable gain over the baseline.', ''
        ) || case
            when metric = primary_metric or not {{ headroom_has_only_labels(ref('headroom_prediction_counts')) }} then ''
            else ' It gives classes only: with probabilities it could be judged on every metric.'
        end as statement
    from audit
),

-- The segments' Brier score is summed over the classes and is seldom the user's metric, so only its ratio is quoted.
segment_statement as (
    select
        coalesce(
            'Your model loses most where ' || segment || ' (' || {{ headroom_format_count('segments.records', 'record') }} || '): ' || case
                when loss = 'brier_score' and reference_loss > 0
                    then printf('its probabilities have %.1f times the reference model''s squared error', model_loss / reference_loss)
                when loss = 'brier_score' then 'the reference model makes no error there'
                else 'its ' || coalesce(loss_label, 'error rate') || ' there is ' || {{ headroom_format_score('loss', 'model_loss') }}
                    || ', against ' || {{ headroom_format_score('loss', 'reference_loss') }} || ' for ' || reference
            end || '. See model_segments.',
            'No segment stands out, so model_segments is empty: your model is nowhere clearly further behind than it is overall.'
        ) as statement
    from (select amount_decimals, reference from audit) as audited
    left join {{ ref('headroom_model_segments') }} as segments on rank = 1
    left join (select metric as loss, label as loss_label from {{ ref('headroom_metric_definitions') }}) as labels using (loss)
    where coalesce(segments.records >= {{ min_records }}, true)
),

flagging_statement as (
    select capitalized_reference || {{ headroom_format_recall_phrase('achieved') }} || '.' as statement
    from intervals
    cross join phrases
    where metric = 'recall_at_share' and not is_too_few and metric is distinct from primary_metric
),

interval_statement as (
    select
        'The 95% interval for the best possible score is ' || {{ headroom_format_named_score('metric', 'ceiling_low') }} || ' to '
        || {{ headroom_format_score('metric', 'ceiling_high') }}
        || ' (' || {{ headroom_format_score('metric', 'achieved') }} || ' achieved).'
        || coalesce(
            ' It runs from what a model gets without seeing ' || evaluation_phrase || ' to what one could get that had learned from '
            || 'records like those. If they differ from the training records, better modelling alone cannot close that gap.',
            ''
        ) as statement
    from {{ ref('headroom_ceilings') }}
    inner join phrases on metric = primary_metric
    where reason is distinct from 'few_records'
),

estimator_range as (
    select
        metric,
        count(*) as estimator_count,
        arg_min(value, direction * value) as worst_score,
        arg_max(value, direction * value) as best_score,
        first(if(contains(estimator, ':'), estimator, replace(estimator, '_', ' ')) order by direction * value desc, estimator asc)
            as best_estimator
    from {{ ref('headroom_estimator_scores') }}
    inner join (select metric, direction from primary_interval) as directions using (metric)
    where outcome is null and value is not null and estimator not like '%baseline' and records >= {{ min_records }}
    group by metric
),

estimator_statement as (
    select
        {{ headroom_format_score('metric', 'best_score') }} as best_text,
        {{ headroom_format_metric_name('metric') }} || ' of ' as metric_phrase,
        'On records that they had not seen, ' || case
            when estimator_count = 1 then best_estimator || ' got ' || metric_phrase || best_text
            when worst_score = best_score then estimator_count || ' kinds of model each got ' || metric_phrase || best_text
            else estimator_count || ' kinds of model got from ' || metric_phrase || {{ headroom_format_score('metric', 'worst_score') }}
                || ' to ' || best_text || ' (' || best_estimator || ')'
        end || '.' as statement
    from estimator_range
    cross join phrases
),

learning_curve as (
    select metric, list(records order by records) as sizes, list({{ headroom_format_score('metric', 'value') }} order by records) as scores
    from {{ ref('headroom_learning_curve') }}
    inner join phrases on metric = primary_metric
    where outcome is null
    group by metric
),

learning_curve_statement as (
    select
        'The reference model got ' || {{ headroom_format_metric_name('metric') }} || ' of ' || scores[1]
        || ' after learning from ' || {{ headroom_format_count('sizes[1]', 'record') }}
        || ', ' || scores[-2] || ' after ' || {{ headroom_format_integer('sizes[-2]') }}
        || ' and ' || scores[-1] || ' after ' || {{ headroom_format_integer('sizes[-1]') }} || '.' as statement
    from learning_curve
    where sizes[1] >= {{ min_records }}
),

period_scores as (
    select period, value, standard_error, records from {{ ref('headroom_period_scores') }}
    semi join primary_interval using (metric)
    where rule in (select unnest(if(len(estimators) > 0, ['reference'], ['cell_majority', 'cell_mean'])) from settings)
),

-- Each of the last few periods may start a collapse. The periods from there on are compared with those before.
period_comparisons as (
    select
        period,
        sum(records) over earlier as earlier_records,
        sum(records) over later as later_records,
        sum(records * value) over earlier / earlier_records as earlier_score,
        sum(records * value) over later / later_records as later_score,
        sqrt(
            sum((records * standard_error) ** 2) over earlier / earlier_records ** 2
            + sum((records * standard_error) ** 2) over later / later_records ** 2
        ) as drop_standard_error
    from period_scores
    window
        earlier as (order by period rows between unbounded preceding and 1 preceding),
        later as (order by period rows between current row and unbounded following)
    qualify count(*) over later <= {{ headroom_get_constant('max_collapsed_periods') }}
),

collapse as (
    select period, earlier_score, later_score, direction * (earlier_score - later_score) as score_drop
    from period_comparisons
    cross join primary_interval
    where
        least(earlier_records, later_records) >= {{ headroom_get_constant('min_records') }}
        and score_drop > greatest(
            {{ headroom_get_constant('collapse_z') }} * drop_standard_error,
            {{ headroom_get_constant('clear_gain_factor') }} * worth,
            {{ headroom_get_constant('min_collapse_share') }} * abs(earlier_score - baseline)
        )
    -- The start that explains the most variance of the scores.
    order by score_drop ** 2 * earlier_records * later_records desc, period asc
    limit 1
),

collapse_statement as (
    select
        'The score collapses in the latest periods: it averages ' || {{ headroom_format_score('metric', 'earlier_score') }}
        || ' before ' || time_name || ' reaches ' || {{ headroom_format_time('first_time') }} || ', and '
        || {{ headroom_format_score('metric', 'later_score') }} || ' from then on.' as statement
    from collapse
    inner join (select period, min(first_time) as first_time from {{ ref('headroom_periods') }} group by period) as periods using (period)
    cross join primary_interval
),

random_fold_statement as (
    select
        'With random folds, which also learn from ' || if(start_code is null, 'the test set', 'the latest records') || ', ' || reference
        || ' would get ' || {{ headroom_format_score('metric', 'random_fold_score') }} || ' there.' as statement
    from intervals
    inner join phrases on metric = primary_metric
    cross join (select start_code from {{ ref('headroom_evaluation') }}) as evaluation
    where not is_too_few and evaluation_phrase is not null
),

-- For a number outcome, the errors in its own units.
error_statement as (
    select
        'In ' || coalesce(outcome_unit, 'the units of ' || {{ headroom_format_quoted('outcome') }})
        || ', always answering the mean has an RMSE of ' || {{ headroom_format_amount('baseline') }} || '. ' || concat_ws(
            ' ',
            capitalized_reference || ' has ' || {{ headroom_format_amount('achieved') }}
            || ', and is off by ' || {{ headroom_format_amount('absolute_error') }} || ' on average.',
            case when metric <> primary_metric then 'Your model has an RMSE of ' || {{ headroom_format_amount('own_score') }}
                || if(audited_records < evaluation_records, ', judging by ' || {{ headroom_format_count('audited_records', 'record') }}, '')
                || '.' end,
            case when metric <> primary_metric and optimistic_bound > 0
                then 'No model on these columns should get the RMSE under ' || {{ headroom_format_amount('optimistic_bound') }} || '.' end
        ) as statement
    from intervals
    cross join phrases
    cross join (select outcome from {{ ref('headroom_run') }}) as run
    cross join (select outcome_unit from {{ ref('headroom_outcome_scale') }}) as outcome_scale
    left join (
        select value as absolute_error from {{ ref('headroom_scores') }}
        inner join {{ ref('headroom_fits') }} using (fit_id)
        where is_reference and metric = 'mean_absolute_error'
    ) as absolute_errors on true
    left join own_scores using (metric)
    where metric = 'rmse' and not is_too_few and not {{ headroom_has_metric_trait('has_own_fits', 'primary_metric') }}
),

thresholds as (
    select
        metric,
        case
            when rule.flag_threshold < 0 then 'flagging every record'
            when rule.flag_threshold > 1 then 'flagging no record'
            else 'flagging ' || flag || ' above a probability of ' || printf('%.3g', rule.flag_threshold)
        end as threshold_phrase
    from {{ ref('headroom_decision_rules') }}
    semi join (select fit_id from {{ ref('headroom_fits') }} where is_reference) as reference_fit using (fit_id)
    cross join phrases
    where rule.thresholds is null
),

threshold_statement as (
    select capitalized_reference || ' gets its score by ' || threshold_phrase || '.' as statement
    from primary_interval
    inner join thresholds using (metric)
    where not is_too_few
),

cost_statement as (
    select
        concat_ws(
            ' ',
            'For 1,000 records, flagging all costs ' || {{ headroom_format_money('false_positive_cost * (1 - flag_rate)') }}
            || ' and flagging none ' || {{ headroom_format_money('false_negative_cost * flag_rate') }} || '.',
            capitalized_reference || if(metric = primary_metric, '', ', ' || threshold_phrase || ',')
            || ' costs ' || {{ headroom_format_money('achieved') }}
            || if(achieved <= baseline, ': it saves ', ': it loses ') || {{ headroom_format_money('abs(baseline - achieved)') }}
            || ' against the cheaper of those.',
            case when own_score is not null then 'Your model costs ' || {{ headroom_format_money('own_score') }} || '.' end,
            case when optimistic_bound > 0
                then 'No model on these columns should save over ' || {{ headroom_format_money('baseline - optimistic_bound') }} || '.' end
        ) as statement
    from intervals
    cross join phrases
    cross join (select false_negative_cost, false_positive_cost from settings) as costs
    inner join thresholds using (metric)
    left join own_scores using (metric)
    where metric = 'cost' and not is_too_few
),

current_build as (
    select * from {{ ref('headroom_history') }}
    where is_decisive
),

earlier_builds as (
    {{ headroom_select_earlier_builds('* from current_build') }}
),

previous_build as (
    select earlier_builds.* from earlier_builds
    inner join current_build
        on earlier_builds.name is not distinct from current_build.name and earlier_builds.built_at <> current_build.built_at
    qualify earlier_builds.built_at = max(earlier_builds.built_at) over ()
),

-- Scores are comparable only for the same outcome, flagged class, flagged share and kind of evaluation records.
changes as (
    select
        current_build.*,
        previous_build as previous,
        direction * (current_build.achieved - previous_build.achieved) as gain,
        -- Conservative: it treats the two builds as if they shared no record.
        sqrt(current_build.margin ** 2 + previous_build.margin ** 2) as gain_margin,
        {{ headroom_format_score('metric', 'current_build.achieved') }} as score,
        {{ headroom_format_score('metric', 'previous_build.achieved') }} as previous_score,
        {{ headroom_format_score('metric', 'if(direction > 0, current_build.ceiling_high, current_build.ceiling_low)') }} as bound,
        {{ headroom_format_score('metric', 'if(direction > 0, previous_build.ceiling_high, previous_build.ceiling_low)') }}
            as previous_bound
    from current_build
    inner join previous_build using (metric, outcome)
    inner join (
        select metric, direction, unit_decimals as amount_decimals from {{ ref('headroom_metric_definitions') }}
    ) as metrics using (metric)
    where (current_build.flag, current_build.flagged_share) is not distinct from (previous_build.flag, previous_build.flagged_share)
        and current_build.evaluation = coalesce(previous_build.evaluation, 'random_folds')
),

change_statement as (
    select
        concat_ws(
            ' ',
            'The last build, on ' || strftime(previous['built_at'], '%Y-%m-%d')
            || ', had ' || {{ headroom_format_count("previous['records']", 'record') }}
            || if(previous['source'] = source, '', ' from another source')
            || ' and ' || {{ headroom_format_metric_name('metric') }} || ' of ' || previous_score || '.',
            'This one has ' || {{ headroom_format_integer('records') }} || ' and ' || case
                when score = previous_score then 'the same score.'
                when abs(gain) > gain_margin then score || if(gain > 0, ', which is better', ', which is worse') || ' beyond chance.'
                else score || ', a change that chance could explain.'
            end,
            if(bound = previous_bound, null, 'The ceiling moved from ' || previous_bound || ' to ' || bound || '.'),
            if(
                decision = previous['decision'],
                'The decision is the same.',
                'The decision then was "' || replace(previous['decision'], '_', ' ') || '".'
            )
        ) as statement
    from changes
)

select 'target' as topic, rank, statement from target_statements
union all
select 'audit', 2, statement from segment_statement
union all
select 'audit', 1, statement from audit_statement
union all
select 'flagging', 1, statement from flagging_statement
union all
select 'collapse', 1, statement from collapse_statement
union all
select 'error', 1, statement from error_statement
union all
select 'threshold', 1, statement from threshold_statement
union all
select 'cost', 1, statement from cost_statement
union all
select 'change', 1, statement from change_statement
union all
select 'random_folds', 1, statement from random_fold_statement
union all
select 'ceiling', 1, statement from interval_statement
union all
select 'estimators', 1, statement from estimator_statement
union all
select 'learning curve', 1, statement from learning_curve_statement
union all
select topic, 1, statement
from (
    {{ headroom_select_label_statement(ref('headroom_label_noise'), ref('headroom_row_predictions')) }}
    union all
    {{ headroom_select_segment_statement(ref('headroom_segment_scores'), ref('headroom_primary_metric'), 'phrases') }}
) as row_statements
