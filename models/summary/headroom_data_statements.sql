with run as (
    select
        *,
        outcome_kind = 'number' as is_number,
        -- Twins can differ in a time that is no part of the cells, and a model can use that.
        if(not list_contains(features, time_column), ' that ignores ' || {{ headroom_format_quoted('time_column') }}, '') as model_condition
    from {{ ref('headroom_run') }}
    cross join (select outcome_values, outcome_unit from {{ ref('headroom_outcome_scale') }}) as outcome_scale
    cross join (select amount_decimals from {{ ref('headroom_phrases') }}) as phrases
),

classes as (
    select
        arg_min(outcome, (-records, outcome_id)) as majority_class,
        max(share) as baseline,
        min(share) filter (where is_flag) as flag_share,
        count(*) > 2 and (select is_numeric from {{ ref('headroom_columns') }} where role = 'outcome') as are_numbers
    from {{ ref('headroom_outcomes') }}
),

-- The bound is on accuracy for classes, and on the RMSE for a number. The other table is empty.
bounds as (
    select
        min(bound) filter (where min_cell_size = 1) as bound,
        min(records) filter (where min_cell_size = 2) as duplicate_records,
        min(record_share) filter (where min_cell_size = 2) as duplicate_share,
        min(mixed_share) filter (where min_cell_size = 2) as mixed_share
    from (
        select * rename (accuracy_bound as bound) from {{ ref('headroom_accuracy_bounds') }}
        union all by name
        select * rename (rmse_bound as bound) from {{ ref('headroom_variance_bounds') }}
    ) as any_bounds
),

lookup as (
    select
        min(value) filter (where rule in ('cell_majority', 'cell_mean')) as score,
        min(value) filter (where rule in ('majority_class', 'overall_mean')) as baseline,
        min(records) as test_records,
        min(seen_share) as seen_share
    from {{ ref('headroom_rule_scores') }}
    where metric in ('accuracy', 'rmse')
),

shuffle_tests as (
    select * from {{ ref('headroom_shuffle_tests') }}
    where p_value is not null
),

shuffled_bounds as (
    select shuffled_mean as shuffled_bound from shuffle_tests
    where statistic like '%bound'
),

lookup_test as (
    select *, round(p_value * (1 + shuffles)) - 1 as exceedances, replace(statistic, 'held_out_', '') as metric
    from shuffle_tests
    where statistic like 'held_out%' and records >= {{ headroom_get_counting_constant('statement_records') }}
),

validation_size as (
    select count(distinct entity_id) + coalesce(sum(validation_records) filter (where entity_id is null), 0) as independent_records
    from {{ ref('headroom_counts') }}
    where validation_records > 0
),

-- Under the null hypothesis, held-out predictions gain b bits in total with probability at most 2^-b. The threshold has a
-- Bonferroni correction for the number of features. For a number, the bits are those of a normal error with the variance that is left.
informative as (
    select
        feature,
        coalesce(uncertainty_share, variance_explained) as uncertainty_share,
        coalesce(bits, -log2(1 - variance_explained) / 2) as bits_gained
    from {{ ref('headroom_feature_information') }}
    cross join run
    cross join validation_size
    where
        bits_gained >= {{ headroom_get_counting_constant('named_bits') }}
        and bits_gained * independent_records > log2(len(features) / {{ headroom_get_counting_constant('significance') }})
    order by 2 desc, 1 asc
    limit {{ headroom_get_counting_constant('named_features') }}
),

nearest_lift as (
    select * from {{ ref('headroom_anchor_lifts') }}
    where
        anchors >= {{ headroom_get_counting_constant('statement_records') }}
        and standard_error <= {{ headroom_get_counting_constant('lift_error') }} * greatest(1, lift)
    order by distance
    limit 1
),

periods as (
    select *, sum(records) over (partition by period) as period_records from {{ ref('headroom_periods') }}
),

drift as (
    select outcome, min(coalesce(mean, share)) as lowest_level, max(coalesce(mean, share)) as highest_level
    from periods
    where first_time is not null and period_records >= {{ headroom_get_counting_constant('statement_records') }}
    group by outcome
    having count(*) > 1
    order by (highest_level - lowest_level)::float desc, outcome asc
    limit 1
),

shift as (
    select
        count(*) as feature_count,
        list(
            {{ headroom_format_quoted('feature') }} || printf(' (%.2f)', shift_score) order by shift_score desc, feature asc
        ) filter (where is_shifted) as shifted_features
    from {{ ref('headroom_feature_shift') }}
),

text_columns as (
    select
        list({{ headroom_format_quoted('name') }} order by column_id) filter (where has_words) as text_names,
        list({{ headroom_format_quoted('name') }} order by column_id) filter (where not has_words) as embedding_names,
        bool_or(is_unstructured and is_feature) as has_unstructured_feature
    from {{ ref('headroom_columns') }}
    where has_words or is_unstructured
),

patterns as (
    select
        list(
            case
                when len(features) = 2 then 'the combination of'
                else coalesce(label, if(bin_count is null, 'the exact value of', 'ranges of'))
            end || ' "' || array_to_string(features, '" and "') || '" (' || {{ headroom_format_percent('gain') }} || ')'
            order by z desc, features asc
        ) as phrases,
        bool_and(is_in_reference) as is_in_reference
    from {{ ref('headroom_interactions') }}
    left join ({{ headroom_select_values(headroom_get_derived_keys()) }}) as derived_keys using (derived_key)
    having count(*) > 0
)

select
    'table' as topic,
    'The table has ' || {{ headroom_format_count('records', 'record') }} || ' and '
    || {{ headroom_format_count('len(features)', 'feature') }}
    || '. ' || case
        when is_number then
            'The outcome is read as a measurement' || coalesce(' in ' || outcome_unit, '') || ', with '
            || {{ headroom_format_integer('outcome_values') }} || ' different values and a mean of ' || case outcome_unit
                when 'days' then (date '1970-01-01' + floor(outcome_mean)::integer)::varchar
                else {{ headroom_format_amount('outcome_mean') }}
            end
            || if(outcome_values <= {{ headroom_get_limit('classes') }}, '; to read it as classes, list it in headroom_categorical.', '.')
        else
            'Always answering ' || {{ headroom_format_quoted('majority_class') }} || ' is right '
            || {{ headroom_format_percent('baseline') }}
            || ' of the time; the class to flag, ' || {{ headroom_format_quoted('flag') }} || ', is '
            || {{ headroom_format_percent('flag_share') }}
            || ' of the records.' || case when are_numbers then ' The outcome is read as ' || len(run.classes)
                || ' classes; to read it as a measurement, set headroom_metric to r_squared.' else '' end
    end as statement
from run cross join classes

union all
select
    'hindsight',
    {{ headroom_format_percent('duplicate_share') }} || ' of the records have a twin, equal on every feature, and ' || case
        when mixed_share = 0
            then 'twins never differ in outcome, so counting alone puts no limit on ' || if(is_number, 'the error.', 'accuracy.')
        else {{ headroom_format_percent('mixed_share') }} || ' of those are in a group whose outcomes differ. So no model'
        || model_condition || ' can get ' || case
            when is_number then 'the RMSE of these records under about ' || {{ headroom_format_amount('bound') }}
            else 'more than ' || {{ headroom_format_percent_upper_bound('bound') }} || ' of these records right'
        end || ', even with hindsight.'
    end
from bounds cross join run
where
    duplicate_records >= {{ headroom_get_counting_constant('statement_records') }}
    and duplicate_share >= {{ headroom_get_counting_constant('statement_twin_share') }}

union all
select
    'lookup',
    'Answering with the ' || case
        when is_number then 'mean outcome of past twins has an RMSE of ' || {{ headroom_format_amount('score') }} || ' on the '
        else 'commonest outcome of past twins is right for ' || {{ headroom_format_percent('score') }} || ' of the '
    end || {{ headroom_format_count('test_records', 'held-out record') }} || ' with such a twin ('
    || {{ headroom_format_percent('seen_share') }}
    || ' of those held out), against ' || if(is_number, {{ headroom_format_amount('baseline') }}, {{ headroom_format_percent('baseline') }})
    || ' for ignoring the features.'
from lookup cross join run
where test_records >= {{ headroom_get_counting_constant('statement_records') }}

union all
select
    'shuffles',
    'Looking up identical records gets ' || {{ headroom_format_named_score('metric', 'observed') }} || ', against '
    || {{ headroom_format_score('metric', 'shuffled_mean') }} || ' once the outcomes are shuffled; '
    || case when is_at_floor then 'none' else {{ headroom_format_integer('exceedances') }} end
    || ' of ' || {{ headroom_format_count('shuffles', 'shuffle') }} || ' did as well (p = ' || printf('%.2g', p_value)
    || case when is_at_floor then ', the lowest that so many can show' else '' end || '), so '
    || case
        when p_value > {{ headroom_get_counting_constant('significance') }} then 'this test cannot tell the lookup from chance'
        when observed - baseline < {{ headroom_get_constant('default_worth') }} then 'it beats chance, but is of no practical use'
        else 'the lookup does better than chance'
    end
    || coalesce(': ignoring the features gets ' || {{ headroom_format_score('metric', 'baseline') }}, '') || '.'
    || ' With hindsight, even the shuffled outcomes allow ' || {{ headroom_format_score('metric', 'shuffled_bound') }} || '.'
from lookup_test
cross join shuffled_bounds
left join (
    select metric, value as baseline from {{ ref('headroom_rule_scores') }}
    where rule in ('majority_class', 'overall_mean')
) as baselines using (metric)
cross join (select amount_decimals from run) as phrases

union all
select
    'features',
    coalesce(
        'Taken one at a time, the features that ' || case
            when (select is_number from run) then 'explain most of the outcome''s variance'
            else 'remove most uncertainty about the outcome'
        end || ' are: '
        || string_agg(
            {{ headroom_format_quoted('feature') }} || ' (' || {{ headroom_format_percent('uncertainty_share') }} || ')',
            ', ' order by uncertainty_share desc, feature asc
        ) || '.',
        'No feature on its own tells clearly more about the outcome than chance would, on this many records.'
    )
from informative
having (select validation_records from run) >= {{ headroom_get_counting_constant('statement_records') }}

union all
select
    'interactions',
    'Standard models miss a pattern in ' || {{ headroom_format_truncated_list('phrases', 3) }}
    || '. The figure is the share of their squared error that it explains. Add '
    || if(len(phrases) = 1, 'it to your model as a feature', 'these to your model as features')
    || if(is_in_reference, ', as the reference model has', '') || '. See interactions.'
from patterns

union all
select
    'neighbours',
    coalesce(
        'Take any ' || {{ headroom_format_quoted('flag') }} || ' record. On average, the records that '
        || case distance when 0 then 'match' else 'differ in ' || {{ headroom_format_count('distance', 'feature') }} || ' from' end
        || ' it are ' || printf('%.1f', lift) || ' times as likely as any record to be '
        || {{ headroom_format_quoted('flag') }} || ' too' || case
            when (select bool_or(is_binned) from {{ ref('headroom_features') }})
                then ' (numbers in the same tenth of the records count as equal).'
            else '.'
        end || ' Each ' || {{ headroom_format_quoted('flag') }} || ' record counts equally in this average; '
        || 'the table neighbour_rates counts each pair equally, so records with many neighbours weigh more there.',
        'There are too few pairs of records to tell whether those like a ' || {{ headroom_format_quoted('flag') }}
        || ' record share its outcome.'
    )
from run
left join nearest_lift on true
where flag is not null

union all
select
    'time',
    'Lookups and the information in each feature are measured on ' || case validation_basis
        when 'time' then 'the latest ' || {{ headroom_format_count('validation_records', 'record') }}
        when 'held_out' then 'the marked records'
        else 'a random fifth of the entities, not on later records, since most entities last to the end'
    end
    || '.' || case
        when lowest_level is null then ''
        when drift.outcome is null then ' Across the periods, the mean outcome ranges from ' || {{ headroom_format_amount('lowest_level') }}
            || ' to ' || {{ headroom_format_amount('highest_level') }} || '.'
        else ' Across the periods, the share of ' || {{ headroom_format_quoted('drift.outcome') }} || ' ranges from '
            || {{ headroom_format_percent('lowest_level') }} || ' to ' || {{ headroom_format_percent('highest_level') }} || '.'
    end
    || coalesce(' A time is missing for ' || {{ headroom_format_count('undated_records', 'record') }}
    || '; these count as the earliest.', '')
from run
cross join (select sum(records) as undated_records from periods where first_time is null) as undated
left join drift on true
where time_column is not null

union all
select
    'shift',
    'The ' || if(has_test_records or has_held_out, 'test', 'latest') || ' records ' || case
        when shifted_features is null then 'do not differ clearly from the training records in any single feature.'
        else
            'differ from the training records in ' || {{ headroom_format_truncated_list('shifted_features') }}
            || '. The figure is the ROC AUC of telling them apart by that feature, where 0.5 is no difference.'
    end
from shift
cross join {{ ref('headroom_settings') }}
where feature_count > 0

union all
select
    'text',
    concat_ws(
        ' ',
        'Read as text: ' || {{ headroom_format_truncated_list('text_names') }}
        || '. The reference model counts words and parts of words, so a language model may do better.',
        'Read as embeddings: ' || {{ headroom_format_truncated_list('embedding_names') }} || '.',
        case when has_unstructured_feature
            then 'Twins, lookups and the information in each feature match only whole values, so they understate such a column.' end
    )
from text_columns
where coalesce(text_names, embedding_names) is not null

union all
select
    'test_predictions',
    'The table test_predictions has a prediction for ' || {{ headroom_format_count('row_count', 'test row') }} || ' without an outcome'
    || case
        when len(estimators) > 0 then ', from the reference model fitted on all records that have one.'
        else '. No model was fitted, so each comes from the records with the same features, or from all records if there are none.'
    end
from (select count(*) as row_count from {{ ref('headroom_test_predictions') }}) as predictions
cross join {{ ref('headroom_settings') }}
where row_count > 0

union all
select
    'related',
    string_agg(
        {{ headroom_format_quoted('name') }} || ' has ' || if(join_type = 'events', 'an earlier event', 'a row') || ' for ' || case
            when matched_records = 0 then 'no record: check its key' || if(join_type = 'events', ' and time.', '.')
            else {{ headroom_format_count('matched_records', 'record') }} || ' (' || {{ headroom_format_percent('matched_share') }} || ').'
        end,
        ' ' order by name
    )
from {{ ref('headroom_related_queries') }}
