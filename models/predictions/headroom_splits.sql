{% set has_time = headroom_get_setting('time') is not none %}
{% set has_group = headroom_get_setting('group') is not none %}
{% set has_estimators = headroom_get_setting('estimators') | length > 0 %}
{% set candidate_groups = headroom_select_candidate_groups(ref('headroom_settings'), ref('headroom_columns')) %}

with sample as not materialized (
    select * from {{ ref('headroom_sample') }}
),

features as (
    select * from {{ ref('headroom_features') }}
),

evaluation as (
    select evaluation, len(quarter_start_codes) as quarter_count, evaluation = 'random_folds' as is_cross_validated
    from {{ ref('headroom_evaluation') }}
),

-- Over their budget the estimators are compared at a smaller training size, and on fewer folds.
-- A training row costs features x classes, so a wide table is allowed fewer rows.
comparison_plan as (
    select
        if(is_cross_validated, 'folds', 'forward') as split,
        greatest(0, ceil(log2(row_count / max_rows))) as budget_halving_count,
        least(3, budget_halving_count)::integer as comparison_halving_count,
        if(is_cross_validated, least(4, ceil(4 * max_rows / row_count)), 4)::integer as comparison_fold_count
    from (
        select
            (select count(*) from sample where is_training) as row_count,
            {{ headroom_get_budget('estimator_records') }} * least(
                1, {{ headroom_get_constant('max_compared_terms') }} / count(*) / (select count(*) from features)
            ) as max_rows
        from {{ ref('headroom_outcomes') }}
    ) as row_budget
    cross join evaluation
),

-- Features that may identify entities or give the time, where no setting names such a column.
-- A group split or a time split on them shows whether random folds are optimistic.
diagnostic_features as (
    select split, feature_id
    from (
        select 'new_entities' as split, feature_id, details.leak_score as priority from {{ ref('headroom_entity_columns') }}
        where {{ has_estimators and not has_group }}
        union all
        select 'later_records', feature_id, distinct_values from features
        where is_date and {{ has_estimators and not has_time }}
    ) as eligible_features
    qualify row_number() over (partition by split order by priority desc, feature_id asc)
        <= {{ headroom_get_constant('max_diagnostic_features') }}
),

diagnostic_values as (
    select
        split,
        feature_id,
        code,
        case when value is not null then row_number() over (
            partition by split, feature_id order by {{ headroom_sample_uniform('code', 'suspect fold') }}, code
        ) % 4 end as entity_fold,
        number is not null and percentile_rank >= least(
            1 - {{ headroom_get_counting_constant('held_out_share') }},
            max(percentile_rank) filter (where number is not null) over (partition by split, feature_id)
        ) as is_latest_value
    from diagnostic_features
    inner join {{ ref('headroom_feature_values') }} using (feature_id)
),

-- `reference_fold` is the fold in the reference model's split. A forward split has folds only to separate entities that span
-- the cutoff. `fixed_fold` replaces an evaluation record's random fold, whose draw depends on the outcomes.
fold_rows as not materialized (
    select
        sample.*,
        if(is_training or cluster_id is not null and {{ has_group }}, fold, vector_id % 4) as fixed_fold,
        case when {{ has_group }} then fixed_fold end as group_fold,
        case evaluation when 'random_folds' then fold when 'latest_records' then group_fold end as reference_fold
    from sample
    cross join evaluation
),

diagnostic_rows as (
    select split, feature_id, row_id, is_training, is_evaluation, coalesce(entity_fold, fixed_fold) as fold, is_latest_value
    from (
        select vector_id, split, feature_id, codes[feature_id] as code from {{ ref('headroom_sampled_cells') }}
        cross join diagnostic_features
    ) as cell_codes
    inner join diagnostic_values using (split, feature_id, code)
    inner join fold_rows using (vector_id)
),

row_block_folds as (
    {{ headroom_select_row_block_folds(
        ref('headroom_serial_dependence'), ref('headroom_leading_rows'), ref('headroom_sampled_cells'), 'sample'
    ) }}
),

-- The rows that each split may train and test on. With a fold, a row is tested in that fold and trains in the others.
eligible_rows as (
    select 'folds' as split, row_id, fold, true as can_train, is_evaluation as can_test from sample
    union all by name
    select 'forward' as split, row_id, reference_fold as fold, is_training as can_train, is_evaluation as can_test from fold_rows
    where not (select is_cross_validated from evaluation)
    union all by name
    -- Two folds of the training records give the residuals in which patterns are sought for a forward fit.
    select 'scan' as split, row_id, fold % 2 as fold, true as can_train, true as can_test from sample
    where is_training and {{ has_estimators }} and not (select is_cross_validated from evaluation)
    union all by name
    select 'candidates' as split, row_id, reference_fold as fold, is_training as can_train, is_evaluation as can_test from fold_rows
    where candidate_codes is not null
    union all by name
    {% if headroom_has_candidates() %}
    select
        'filled_candidates' as split, candidate_name, filled_share, row_id, reference_fold as fold,
        is_training as can_train, is_evaluation as can_test
    from ({{ headroom_select_filled_rows('(' ~ candidate_groups ~ ')', 'fold_rows') }}) as filled_rows
    {% else %}
    select null::varchar as candidate_name, null::double as filled_share where false
    {% endif %}
    union all by name
    select split, feature_id, row_id, fold, is_training as can_train, is_evaluation as can_test from diagnostic_rows
    where split = 'new_entities'
    union all by name
    select split, feature_id, row_id, not is_latest_value as can_train, is_latest_value as can_test from diagnostic_rows
    where split = 'later_records'
    union all by name
    select split, row_id, fold, true as can_train, true as can_test from row_block_folds
    union all by name
    -- One baseline for all folds. With balanced classes, the majority class outside a fold is the minority inside it,
    -- so a baseline for each fold would score below chance.
    select 'pooled' as split, row_id, is_training as can_train, is_evaluation and fold < comparison_fold_count as can_test
    from sample
    cross join comparison_plan
    {% if has_time %}
    union all by name
    -- An entity can span periods, so each is used for either training or testing, never both.
    select
        'periods' as split, test_period as period, row_id,
        sample.period < test_period and ({{ not has_group }} or fold > 0) as can_train,
        sample.period = test_period and ({{ not has_group }} or fold = 0) as can_test
    from sample
    cross join (select distinct period as test_period from sample) as periods
    union all by name
    -- The forward split, continued before each later quarter. With a mark and entities it has one fold, so an earlier
    -- quarter could not be learned from without the entities that are tested.
    select
        'retraining' as split, test_quarter, row_id, reference_fold as fold,
        is_training or (quarter < test_quarter) is true as can_train, (quarter = test_quarter) is true as can_test
    from fold_rows
    cross join (
        select unnest(generate_series(2, quarter_count)) as test_quarter from evaluation
        where evaluation = 'latest_records' or {{ not has_group }}
    ) as quarters
    {% else %}
    union all by name
    select null::integer as period, null::integer as test_quarter where false
    {% endif %}
),

split_rows as (
    select
        *,
        can_train and fold is distinct from fold_index as is_train,
        can_test and coalesce(fold, 0) = fold_index as is_test
    from (select *, unnest(if(fold is null, [0], [0, 1, 2, 3])) as fold_index from eligible_rows where can_train or can_test) as folds
),

split_folds as (
    select
        split,
        feature_id,
        period,
        test_quarter,
        candidate_name,
        any_value(filled_share) as filled_share,
        fold_index,
        list_sort(list(row_id) filter (where is_train)) as train_row_ids,
        list_sort(list(row_id) filter (where is_test)) as test_row_ids
    from split_rows
    group by split, feature_id, period, test_quarter, candidate_name, fold_index
    having bool_or(is_train) and bool_or(is_test)
)

select
    dense_rank() over (order by {{ headroom_is_row_order_split('split') }}, split, feature_id, period, candidate_name)::integer as split_id,
    split_folds.*,
    split not in ('folds', 'later_records') and not is_cross_validated as is_forward,
    if(split = 'periods', 0.5 ** (select budget_halving_count from comparison_plan), 1) as training_fraction,
    comparison_halving_count,
    comparison_fold_count
from split_folds
cross join evaluation
left join comparison_plan using (split)
