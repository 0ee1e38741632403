with settings as (
    select estimators, custom_estimators, has_predictions from {{ ref('headroom_settings') }}
),

splits as (
    select distinct split_id, split, feature_id, period, candidate_name, filled_share, comparison_halving_count, comparison_fold_count
    from {{ ref('headroom_splits') }}
),

reference_split as (
    select
        if(evaluation = 'random_folds', 'folds', 'forward') as reference_split,
        'retraining' in (select split from splits) as has_retraining
    from {{ ref('headroom_evaluation') }}
),

-- The ensemble always includes boosting: the learning curve of a linear model alone would flatten far below the ceiling.
learners as (
    select all_learners.* replace (is_compared and list_contains(estimators, learner) as is_compared)
    from ({{ headroom_select_values(headroom_get_learners()) }}) as all_learners
    cross join settings
    where list_contains(estimators, learner) or (learner = 'xgboost' and len(estimators) > 0)
    union all by name
    select
        learner, {{ headroom_get_learners() | length }} + list_position(estimators, learner) as position,
        true as is_in_ensemble, true as is_compared
    from (select estimators, unnest(map_keys(custom_estimators)) as learner from settings) as custom_learners
),

learner_lists as (
    select
        count(*) > 0 as has_learners,
        coalesce(list(learner order by position) filter (where is_in_ensemble), []) as full_ensemble,
        list(learner order by position) filter (where is_in_fast_ensemble) as fast_ensemble,
        list_transform(fast_ensemble, lambda name: if(name = 'xgboost', 'fast_xgboost', name)) as period_ensemble,
        list(learner) filter (where is_compared) as compared_learners
    from learners
),

candidate_groups as (
    {{ headroom_select_candidate_groups(ref('headroom_settings'), ref('headroom_columns')) }}
),

-- A partly filled group is ranked by its importance for each record that has it.
priced_groups as (
    select candidate_groups.* exclude (can_be_blank)
    from candidate_groups
    left join (select distinct candidate_name, filled_share from splits) as filled_shares using (candidate_name)
    left join (
        select candidate_name, sum(importance order by column_id) as importance from candidate_groups
        inner join {{ ref('headroom_candidate_importances') }} on list_contains(candidate_column_ids, column_id)
        group by candidate_name
    ) as importances using (candidate_name)
    qualify is_related or row_number() over (
        partition by is_related order by importance / coalesce(filled_share, 1) desc, candidate_name asc
    ) <= {{ headroom_get_constant('max_single_candidates') }}
),

-- The feature sets to compare: no candidate column, each priced group, and all the columns unless they are one group.
candidate_sets as (
    select [] as candidate_indices, [] as candidate_column_ids, [] as candidate_columns
    union all by name
    select * from priced_groups
    union all by name
    select
        generate_series(1, count(*))::integer[] as candidate_indices,
        list(column_id order by column_id) as candidate_column_ids,
        list(name order by column_id) as candidate_columns
    from {{ ref('headroom_columns') }}
    where role = 'candidates'
    having count(*) > (select max(len(priced_groups.candidate_columns)) from priced_groups)
),

split_fits as (
    select
        splits.*,
        unnest(case
            when split = 'pooled' then case when len(compared_learners) > 0 or reference_split = 'forward' then ['majority_class'] end
            when split = 'periods'
                then ['majority_class', 'cell_majority'] || if(list_contains(compared_learners, 'xgboost'), ['fast_xgboost'], [])
                || if(has_learners, ['reference'], [])
            when not has_learners then null
            when split = reference_split then ['xgboost'] || if(has_retraining, ['retrained_reference'], [])
            when split not in ('folds', 'retraining') then ['reference']
        end) as learner,
        split = 'pooled' and len(compared_learners) > 0 as is_compared
    from splits
    cross join learner_lists
    cross join reference_split
),

planned_fits as (
    -- The reference model's learning curve. Without learners it is a single fit, of smoothed cell means.
    -- Beside a forward split, random folds need only the two points that give the slope for the ceiling.
    select
        split_id,
        split,
        'reference' as learner,
        unnest(case when not has_learners then [0] when split = reference_split then [0, 1, 2, 3] else [0, 2] end) as halving_count
    from (select distinct reference_split, unnest([reference_split, 'folds']) as split from reference_split) as curve_splits
    left join splits using (split)
    cross join learner_lists
    union all by name
    select
        split_id, split, unnest(compared_learners) as learner,
        comparison_halving_count as halving_count, comparison_fold_count as fold_count, true as is_compared
    from splits
    cross join learner_lists
    where comparison_fold_count is not null
    union all by name
    select split_id, split, feature_id, period, learner, is_compared, filled_share, candidate_sets.*
    from split_fits
    left join candidate_sets
        on split = 'candidates' or split_fits.candidate_name = candidate_sets.candidate_name
        or (split = 'filled_candidates' and len(candidate_columns) = 0)
    where split_fits.candidate_name is null or split_fits.candidate_name in (select priced_groups.candidate_name from priced_groups)
    union all by name
    -- This fit has no rows in `splits`: it trains on the whole sample, and predicts the test rows that have no outcome.
    select 'unlabelled' as split, 'reference' as learner where exists (select 1 from {{ ref('headroom_test_rows') }})
    union all by name
    -- The remaining fits need no training: SQL models compute their predictions.
    select 'audited' as split, unnest(['own', 'reference']) as learner
    union all by name
    select 'audited_periods' as split, 'own' as learner, period
    from (select distinct period from {{ ref('headroom_times') }}) as periods
    where (select has_predictions from settings)
    union all by name
    -- A segment is scored by the ends of the learning curve's last two doublings, and by the user's model.
    select 'segments' as split, segment_id, learner, halving_count
    from {{ ref('headroom_segments') }}
    cross join (values ('reference', 0), ('reference', 2), ('own', 0)) as segment_fits (learner, halving_count)
    cross join learner_lists
    where if(learner = 'own', (select has_predictions from settings), halving_count = 0 or has_learners)
    union all by name
    select 'oracle' as split, unnest(['class_shares', 'hindsight', 'perfect']) as learner
    union all by name
    select 'simulated' as split, learner, signal_strength
    from unnest(['gaussian_signal', 'label_mixture', 'scaled_gaussian_signal']) as simulations (learner)
    cross join unnest({{ headroom_get_constant('signal_strengths') }}::double[]) as strengths (signal_strength)
),

fits as (
    select
        split,
        split_id,
        feature_id,
        period,
        segment_id,
        candidate_indices,
        candidate_column_ids,
        candidate_columns,
        candidate_name,
        is_related,
        filled_share,
        learner,
        coalesce(halving_count, 0)::integer as halving_count,
        coalesce(fold_count, 4) as fold_count,
        signal_strength,
        is_compared is true as is_compared
    from planned_fits
),

numbered_fits as (
    select
        row_number() over (
            order by
                segment_id nulls first,
                {{ headroom_is_row_order_split('split') }},
                split, split_id, candidate_indices, candidate_name, learner, halving_count, fold_count, signal_strength, is_compared, period
        )::integer as fit_id,
        fits.*
    from fits
)

select
    numbered_fits.*,
    case
        when segment_id is null then fit_id
        else min(fit_id) filter (where split = if(learner = 'own', 'audited', reference_split)) over (partition by learner, halving_count)
    end as source_fit_id,
    case
        when learner = 'reference' and (split_id is not null or split = 'unlabelled')
            then if(split in ('periods', 'scan'), period_ensemble, if(candidate_columns is not null, fast_ensemble, full_ensemble))
    end as ensemble_learners,
    split = reference_split and learner = 'reference' and halving_count = 0 as is_reference,
    split = 'folds' and learner = 'reference' and halving_count = 0 as is_fold_reference
from numbered_fits
cross join learner_lists
cross join reference_split
