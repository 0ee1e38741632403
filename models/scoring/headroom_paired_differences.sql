with fits as (
    select * from {{ ref('headroom_fits') }}
    where split not in ('oracle', 'simulated')
),

scores as (
    select * from {{ ref('headroom_scores') }}
),

-- Each comparison names a fit and its baseline fit.
comparisons as (
    select
        fit.fit_id,
        baseline.fit_id as baseline_fit_id,
        case
            when fit.learner = 'own' and fit.split = 'audited' and baseline.learner = 'reference' and baseline.split = 'audited'
                then 'own_model'
            when
                fit.learner = 'reference' and baseline.learner = 'reference'
                and fit.split in ('folds', 'forward') and fit.split = baseline.split
                then case
                    when baseline.halving_count = fit.halving_count + 1 then 'one_doubling'
                    when baseline.halving_count = 2 and fit.halving_count = 0 then 'two_doublings'
                end
            when fit.segment_id = baseline.segment_id and fit.learner = 'reference' and fit.halving_count < baseline.halving_count
                then 'segment_doublings'
            when len(fit.candidate_columns) > 0 and len(baseline.candidate_columns) = 0 and fit.split_id = baseline.split_id then fit.split
            when fit.split = 'row_blocks'
                and if('leading_folds' in (select split from fits), baseline.split = 'leading_folds', baseline.is_reference)
                then fit.split
            when not baseline.is_reference then null
            when fit.learner = 'retrained_reference' then 'retrain'
            when fit.learner = 'xgboost' and fit.split = baseline.split and not fit.is_compared then 'plain_boosting'
            when fit.split in ('new_entities', 'later_records') and fit.learner = 'reference' then fit.split
        end as comparison
    from fits as fit
    cross join fits as baseline
    where comparison is not null
),

-- Both fits have the same perturbations, so sampling noise that moves both scores cancels in their difference.
score_pairs as (
    select
        comparisons.comparison,
        scores.fit_id,
        scores.metric,
        scores.class_id,
        scores.value,
        baseline.value as baseline_value,
        unnest(
            list_concat(
                scores.jackknife_deltas, list_transform(baseline.jackknife_deltas, lambda r: { 'batch': r['batch'], 'delta': -r['delta'] })
            ),
            recursive := true
        )
    from comparisons
    inner join scores on comparisons.fit_id = scores.fit_id
    inner join scores as baseline
        on
            comparisons.baseline_fit_id = baseline.fit_id
            and scores.metric = baseline.metric
            and scores.class_id is not distinct from baseline.class_id
),

batch_differences as (
    select comparison, fit_id, metric, class_id, value, baseline_value, batch, sum(delta) as paired_delta from score_pairs
    group by all
)

select
    comparison,
    fit_id,
    metric,
    class_id,
    class_id is null as is_overall,
    value,
    baseline_value,
    {{ headroom_round_deterministic('direction * (value - baseline_value)', 'unit') }} as gain,
    {{ headroom_round_deterministic('sqrt(sum(paired_delta ** 2))', 'unit') }} as standard_error
from batch_differences
inner join {{ ref('headroom_metrics') }} using (metric)
group by comparison, fit_id, metric, class_id, value, baseline_value, direction, unit
