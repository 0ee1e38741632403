{% set min_records = headroom_get_constant('min_records') %}

with settings as (
    select * from {{ ref('headroom_settings') }}
),

phrases as (
    select * from {{ ref('headroom_phrases') }}
),

option_gains as (
    select * from {{ ref('headroom_option_gains') }}
),

-- Not from metric_definitions, which lacks the private metrics that the user's model can lead on.
metrics as (
    select metric, class_scope, regexp_replace(label, '^an? ', '') as label from {{ ref('headroom_metrics') }}
),

decision_inputs as (
    select * from {{ ref('headroom_decision_inputs') }}
),

decision as (
    select * from {{ ref('headroom_decisions') }}
    inner join metrics using (metric)
    cross join (select has_group from settings) as group_setting
    cross join (select has_one_outcome, columns_gain from decision_inputs) as inputs
    cross join (select len(quarter_start_codes) as retraining_count from {{ ref('headroom_evaluation') }}) as evaluation
    cross join phrases
),

-- `model` is the one that gains are counted from: the user's, or else plain boosting.
primary_interval as (
    select *, audited_records < evaluation_records as is_partly_audited from {{ ref('headroom_primary_metric') }}
    left join (select metric, model, from_score, audited_records from option_gains where option = 'better_model') as models using (metric)
    left join (select metric, reference_score from {{ ref('headroom_model_audit') }}) as audit using (metric)
    cross join phrases
),

-- One row for each urgent finding, and for predictions that are left out. The first of each kind precede the others.
issues as (
    select
        *,
        row_number() over (partition by kind order by other_feature is not null, feature, other_feature) as rank_in_kind,
        list_position({{ headroom_quote_array(headroom_get_checkable_kinds()) }}, kind) as kind_index,
        {{ headroom_get_split_scores() }} as split_scores
    from (
        select * from {{ ref('headroom_issue_status') }}
        where is_urgent or (kind = 'predictions' and details.error_type is not null)
        qualify row_number() over (partition by kind, feature, other_feature order by detector, details.outcome_id) = 1
    ) as distinct_issues
    cross join (select primary_metric, amount_decimals, reference from phrases) as formats
),

warnings as (
    select is_urgent, rank_in_kind, kind_index, {{ headroom_format_issue_warning() }} as warning from issues
    union all
    select
        false, 1, 0,
        'Spark handed over a sample of ' || {{ headroom_format_integer('total_records') }} || ' of the '
        || {{ headroom_format_count('sampled_from', 'record') }} || ', and every figure is of that sample. See findings.'
    from settings
    cross join phrases
    where sample_share < 1
),

warning_statements as (
    select
        row_number() over (order by is_urgent desc, rank_in_kind asc, kind_index asc) as rank,
        'Warning' || if(count(*) over () > 1, ' ' || rank || ' of ' || count(*) over (), '') || ': ' || warning as statement
    from warnings
    qualify rank <= {{ headroom_get_counting_constant('max_warnings') }}
),

first_issue as (
    select
        {{ headroom_format_issue_question() }} || ' If all is well, list ' || {{ headroom_format_short_name('coalesce(feature, kind)') }}
        || ' in headroom_checked.' as question
    from issues
    where is_urgent
    order by rank_in_kind, kind_index
    limit 1
),

other_metric_sentence as (
    select
        'Your model leads on ' || {{ headroom_format_truncated_list('list(label order by metric_index)', 3) }}
        || '. If you are judged on ' || if(count(*) = 1, 'that', 'one of those') || ', set headroom_metric to '
        || string_agg(metric, ' or ' order by metric_index) || '.' as other_metric_action
    from (select unnest(leading_metrics) as metric, generate_subscripts(leading_metrics, 1) as metric_index from decision_inputs) as leads
    inner join metrics using (metric)
),

-- The groups of candidates and the related tables, in order of gain.
candidate_names as (
    select list({{ headroom_format_short_name('name') }} order by greatest(gain, filled_gain) desc nulls last, name asc) as names
    from (select unnest(candidate_groups, recursive := true) from settings) as candidate_groups
    left join (select * from option_gains semi join decision using (metric)) as gains using (name)
),

decision_sentences as (
    select
        {{ headroom_format_gain('metric', 'worth') }} || case metric
            when 'recall_at_share' then ' more finds'
            else {{ headroom_format_gain_unit('metric') }} || ' in ' || label
        end as worth_phrase,
        {{ headroom_format_rounded_integer('records_needed') }} || ' records in all' as records_phrase,
        evaluation_phrase is null or total_records < {{ min_records }} as is_table_too_small,
        case reason
            when 'candidates' then 'Collect the candidate columns.'
            when 'related_table' then 'Join a related table.'
            when 'at_the_limit' then 'Look for other columns.'
            else upper(decision[1]) || replace(decision[2:], '_', ' ') || '.'
        end as verdict,
        case reason
            when 'finding' then 'The findings table has the evidence.'
            when 'too_small' then case
                when is_table_too_small then 'There are too few records to judge.'
                when has_one_outcome then 'The outcome does not vary in ' || evaluation_phrase || ', so no model can be judged there.'
                else 'The metric cannot be computed on ' || evaluation_phrase || '.'
            end
            when 'stale_model' then 'A model goes stale, and newer records would gain the most.'
            when 'no_model' then 'No model was fitted.'
            when 'own_model_behind' then 'Your model is behind the reference model.'
            when 'other_metric' then 'Your model is behind the reference model on ' || label || ', the default metric.'
            when 'solved' then case metric
                when 'recall_at_share' then 'No model could find many more by flagging this share.'
                else 'These columns all but decide the outcome.'
            end
            when 'unused_records' then 'The reference model learned from a sample, and the other records would improve it.'
            when 'room_left' then 'Records that are equal on every column prove a pattern that the reference model misses.'
            when 'candidates' then 'Nothing else tried would improve the reference model as much.'
            when 'related_table' then 'You have useful columns already, in ' || names[1] || '.'
            when 'few_records' then case
                when records_needed is null then 'The models have learned little so far, and the records are too few to tell why.'
                else 'The score rests on under {{ min_records }} ' || if(has_group, 'entities', 'independent records')
                    || if(class_scope = 'outcome', '', ' of a class') || '.'
            end
            when 'still_learning' then 'The score is still improving with the number of records.'
            when 'at_the_limit' then 'Nothing tried here helps the reference model: ' || if(
                columns_gain is null,
                'even ten times the records are unlikely',
                'neither the columns that were priced nor ten times the records are likely'
            ) || ' to gain ' || worth_phrase || '.'
        end as explanation,
        if(is_close, 'It is a close call.', null) as close_call,
        case reason
            when 'finding' then (select question from first_issue)
            when 'too_small' then case
                when total_records < {{ min_records }} then 'Collect at least {{ min_records }}, and run this again.'
                when is_table_too_small then 'Collect more, and run this again.'
                else 'Score on records whose outcomes differ.'
            end
            when 'stale_model' then 'Refit yours about once every '
                || {{ headroom_format_rounded_integer('greatest(1, evaluation_records / retraining_count)') }} || ' new records.'
            when 'no_model' then 'Switch headroom_estimators on.'
            when 'own_model_behind' then case
                when exists (select 1 from {{ ref('headroom_model_segments') }}) then 'Start where it loses most: see model_segments.'
                else 'Try the best learners in estimator_scores, and average their predictions.'
            end
            when 'solved' then 'Check that every column is known before the outcome, and put a model to use.'
            when 'unused_records' then 'Train on all your records.'
            when 'room_left' then 'Try combinations of columns as features.'
            when 'candidates' then 'Weigh the gain against their price' || if(len(names) > 1, ', starting with ' || names[1], '') || '.'
            when 'related_table' then 'Copy its SQL from related_queries into your pipeline.'
            when 'few_records' then coalesce('Aim for about ' || records_phrase, 'Collect more') || ', and run this again.'
            when 'still_learning' then 'Aim for about ' || records_phrase || ', which would gain ' || worth_phrase || '.'
            when 'at_the_limit' then 'Accept its score, or find new information and price it with headroom_candidates.'
        end as next_step
    from decision
    cross join candidate_names
),

left_out_statement as (
    select
        'This answer leaves out '
        || {{ headroom_format_truncated_list('list(' ~ headroom_format_short_name('name') ~ ' order by column_id)', 3) }}
        || '.' as statement
    from {{ ref('headroom_columns') }}
    anti join (select feature as name from issues where kind = 'left_out') as warned_columns using (name)
    where is_unusable
),

score_statement as (
    select
        model is not distinct from 'own_model' as is_own_model,
        if(is_own_model, from_score, achieved) as score,
        if(is_own_model, 'Your model', replace(capitalized_reference, 'The ', 'Headroom''s ')) || case
            when metric = 'recall_at_share' then {{ headroom_format_recall_phrase('score') }}
            else ' gets ' || {{ headroom_format_named_score('metric', 'score') }}
                || if(class_scope = 'flag' and metric <> 'cost', ' for ' || flag, '')
        end || case when is_partly_audited then ', judging by ' || {{ headroom_format_count('audited_records', 'record') }} else '' end
        || case
            when is_own_model then ', against ' || {{ headroom_format_score('metric', 'reference_score') }} || ' for ' || reference
            -- The baseline of any other metric is a constant, or is part of its phrase.
            when metric = 'accuracy' or direction < 0
                then ', against ' || {{ headroom_format_score('metric', 'baseline') }} || ' for ignoring the features'
            else ''
        end || '.' as score_sentence
    from primary_interval
    where not is_too_few
),

scope_statement as (
    select
        case
            when evaluation_phrase is null
                then 'Scores are ' || test_set_phrase || ', by cross-validation within '
                || {{ headroom_format_count('total_records', 'record') }} || '.'
            else 'Scores are on ' || evaluation_phrase || case
                when start_code is null then ''
                when first_time = last_time then ' (' || time_name || ' is ' || {{ headroom_format_time('first_time') }} || ')'
                else ' (' || {{ headroom_format_time('first_time') }} || ' to ' || {{ headroom_format_time('last_time') }} || ')'
            end
            || ', after learning from ' || if(start_code is null, 'the other records', 'earlier records')
            || if(has_group, ' of other entities', '')
            || if(has_time and start_code is null, ', including later ones.', '.')
        end as scope_sentence
    from phrases
    cross join (select start_code, first_time, last_time from {{ ref('headroom_evaluation') }}) as evaluation
    cross join (select has_group, has_time from settings) as roles
    where evaluation_phrase is not null or exists (select 1 from score_statement)
),

-- The options in the primary metric, and in money if that is another.
options as (
    select
        option_gains.*,
        direction,
        gap,
        metric = primary_metric as is_primary,
        {%- for gain in ['gain_low', 'gain', 'gain_high', 'filled_gain_low', 'filled_gain', 'filled_gain_high'] %}
        if(is_primary, {{ headroom_format_gain('metric', gain) }}, {{ headroom_format_money(gain) }}) as {{ gain }}_text,
        {%- endfor %}
        if(is_primary, if(metric = 'cost', ' per record', {{ headroom_format_gain_unit('metric') }}), ' per 1,000 records') as gain_unit
    from option_gains
    inner join {{ ref('headroom_ceiling_intervals') }} using (metric)
    cross join phrases
    where
        metric in ('cost', primary_metric)
        and option in ('retrain', 'better_model', 'tenfold_records', 'candidate_columns', 'related_table')
        and (select reason not in ('finding', 'too_small', 'few_records', 'solved') from decision)
),

-- What no fit here has tried. Nothing is known of a custom estimator, which may be a pretrained model.
untried_models as (
    select
        case
            when cardinality(custom_estimators) > 0 then if(has_text, ' A language model may do better on the text.', '')
            else ' Headroom fitted no pretrained model' || if(has_text, ', and a language model may do better on the text.', '.')
        end as untried_sentence
    from settings
    cross join (select bool_or(has_words) as has_text from {{ ref('headroom_columns') }}) as text_columns
),

-- Of the single groups of candidates, only the best is worded, and any that gains significantly on its filled rows.
option_statements as (
    select
        is_primary,
        row_number() over (partition by metric order by greatest(gain, filled_gain) desc, options.position asc) as rank,
        case when metric = 'cost' then ' would save ' when direction > 0 then ' would add ' else ' would take off ' end as verb,
        case
            when option = 'retrain' then 'Retraining'
            when option = 'tenfold_records' then 'Ten times the records'
            when option = 'related_table' then 'Joining ' || {{ headroom_format_short_name('name') }}
            when name is not null then 'Adding ' || {{ headroom_format_short_name('name') }} || if(len(names) > 1, ' alone', '')
            when option = 'candidate_columns' then 'Adding ' || {{ headroom_format_truncated_list('names', 3) }}
            else 'A better model than ' || if(model = 'own_model', 'yours', 'plain boosting')
                || if(has_unused_gain, ', trained on all your records,', '')
        end || verb || {{ headroom_format_gain_interval('gain') }} || case
            when option = 'better_model' then untried_sentence
            when filled_gain is null then ''
            else ' It is filled for ' || {{ headroom_format_percent('filled_share') }} || ' of the records. If the others are like those, '
                || 'collecting it for all' || verb || {{ headroom_format_gain_interval('filled_gain') }}
        end || case
            when columns is not null and greatest(gain, filled_gain_low) >= {{ headroom_get_check_constant('min_leak_score') }} * gap
                and row_number() over (
                    partition by metric order by columns is null asc, greatest(gain, filled_gain_low) desc, options.position asc
                ) = 1
                then ' That is nearly all there is to gain, so check for a leak, or a column that marks entities.'
            else ''
        end as statement
    from options
    cross join (select has_unused_gain from decision_inputs) as inputs
    cross join candidate_names
    cross join untried_models
    where name is null or option = 'related_table' or {{ headroom_format_short_name('name') }} = names[1] or filled_gain_low > 0
),

limit_statement as (
    select
        case
            when is_too_few or unbounded_reason = 'few_records' then 'there are so few records'
            when unbounded_reason = 'speeding_up' then 'learning is still speeding up'
            when unbounded_reason = 'sparse' then 'records are too unlike each other to rule out a hidden pattern'
            when unbounded_reason = 'no_model' then 'no model was fitted'
        end as unbounded_phrase,
        case metric
            when 'recall_at_share' then {{ headroom_format_integer('round(optimistic_bound * flag_records)') }}
            else {{ headroom_format_score('metric', 'optimistic_bound') }}
        end as bound_text,
        case
            when is_solved or (achieved is null and evaluation_phrase is not null) then null
            when max_gain >= gap - 1e-9 and metric = 'recall_at_share'
                then 'A perfect model would find ' || {{ headroom_format_integer('round(perfect * flag_records)') }}
                    || ', which cannot be ruled out.'
            when max_gain >= gap - 1e-9
                then coalesce('No ceiling can be set, since ' || unbounded_phrase || '.', 'A perfect score cannot be ruled out.')
            when unbounded_phrase is not null
                then 'The only ceiling is that of hindsight, ' || bound_text || ', since ' || unbounded_phrase || '.'
            else
                if(is_partly_audited, 'Over all ' || if(evaluation_phrase is null, 'the', 'those') || ' records, no', 'No')
                || ' model on these columns should '
                || if(direction > 0, 'pass ', 'get under ') || bound_text || case basis
                    when 'curve' then ', if the learning curve keeps flattening and no pattern is wholly hidden.'
                    when 'text' then ', if a language model gains no more from the text than it does on average.'
                    when 'patterns' then ', if no pattern is hidden but those that were found.'
                    when 'twins' then ', judging by records that are equal on every column.'
                    else ', which is what hindsight gets on these records, allowing for luck.'
                end
        end as statement
    from primary_interval
)

select 'warning' as topic, rank, statement from warning_statements
union all
select 'decision', 1, concat_ws(' ', verdict, explanation, close_call, next_step, other_metric_action)
from decision_sentences
cross join other_metric_sentence
union all
select 'left_out', 1, statement from left_out_statement
union all
select 'score', 1, concat_ws(' ', score_sentence, scope_sentence)
from scope_statement
left join score_statement on true
union all
select 'option', rank, statement from option_statements
where is_primary
union all
select 'savings', 1, string_agg(statement, ' ' order by rank) from option_statements
where not is_primary
union all
select 'limit', 1, statement from limit_statement
