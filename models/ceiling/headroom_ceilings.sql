with intervals as (
    select * from {{ ref('headroom_ceiling_intervals') }}
    where is_public
)

select
    metric,
    baseline,
    achieved,
    case when direction > 0 then conservative_bound else optimistic_bound end as ceiling_low,
    case when direction > 0 then optimistic_bound else conservative_bound end as ceiling_high,
    hindsight_bound,
    case
        when max_gain <= {{ headroom_get_constant('clear_gain_factor') }} * default_worth and not is_too_few then 'at_the_limit'
        when proven_gain > {{ headroom_get_constant('clear_gain_factor') }} * default_worth then 'room_left'
        else 'cannot_tell'
    end as verdict,
    case
        when verdict <> 'cannot_tell' then null
        when is_too_few then 'few_records'
        when unbounded_reason is not null then unbounded_reason
        when direction * (random_fold_score - achieved) > abs(achieved - conservative_bound) + default_worth then 'shift'
        when proven_gain > {{ headroom_get_constant('slight_gain_factor') }} * default_worth then 'rough'
        else 'wide'
    end as reason,
    basis,
    random_fold_score
from intervals
order by position
