with inputs as (
    select * from {{ ref('headroom_decision_inputs') }}
),

-- The first rule that applies decides.
reasons as (
    select
        *,
        greatest(worth, model_gain, columns_gain, records_gain) as max_other_gain,
        -- A related table is at hand, so a significant gain from it need not beat that of new records.
        if(is_related_best and columns_gain_low > 0, worth, greatest(worth, records_gain)) as min_columns_gain,
        case
            when has_urgent_finding then 'finding'
            when is_too_small then 'too_small'
            when retrain_gain_low > 0 and retrain_gain > max_other_gain and not has_few_records then 'stale_model'
            when model_gain > worth and is_lag_largest then if(leading_metrics is null, 'own_model_behind', 'other_metric')
            when is_solved then 'solved'
            when records_gain is null then 'no_model'
            when has_few_records then 'few_records'
            when model_gain > worth and has_unused_gain then 'unused_records'
            when model_gain > worth then 'room_left'
            when columns_gain > min_columns_gain then if(is_related_best, 'related_table', 'candidates')
            when records_gain > worth then 'still_learning'
            else 'at_the_limit'
        end as reason,
        max_other_gain between retrain_gain_low and retrain_gain_high as is_retrain_close,
        worth between model_gain_low and model_gain_high or is_unused_close as is_model_close,
        min_columns_gain between columns_gain_low and columns_gain_high as are_columns_close,
        worth between records_gain_low and records_gain_high as are_records_close
    from inputs
)

select
    case when outcome is null then 'outcome' else 'flag' end as scope,
    outcome,
    metric,
    case
        when reason = 'finding' then 'check_the_data'
        when reason = 'solved' then 'stop'
        when reason = 'stale_model' then 'retrain'
        when reason in ('own_model_behind', 'unused_records', 'room_left') then 'keep_modelling'
        when reason in ('still_learning', 'few_records') then 'collect_more_records'
        when reason in ('candidates', 'related_table', 'at_the_limit') then 'collect_other_columns'
        else 'cannot_tell'
    end as decision,
    reason,
    -- A decision is close if the threshold of its own rule, or of an earlier rule, lies inside that rule's interval.
    case
        when reason in ('finding', 'too_small', 'no_model', 'other_metric') then false
        when is_retrain_close then true
        when reason in ('own_model_behind', 'solved', 'few_records', 'unused_records', 'room_left') then is_model_close
        when reason in ('candidates', 'related_table') then is_model_close or are_columns_close
        when reason = 'still_learning' then is_model_close or are_columns_close or are_records_close
        when reason = 'at_the_limit' then is_model_close or are_columns_close or are_records_close or is_unbounded
    end is true as is_close,
    worth,
    case reason when 'still_learning' then records_for_worth when 'few_records' then records_for_metric end as records_needed
from reasons
