with fits as (
    select * from {{ ref('headroom_fits') }}
    where split = (select split from {{ ref('headroom_fits') }} where is_reference) and len(ensemble_learners) > 0
),

metrics as (
    select * from {{ ref('headroom_metrics') }}
    where is_public
),

doubling_gains as (
    select fit_id, metric, class_id, gain, standard_error as gain_standard_error from {{ ref('headroom_paired_differences') }}
    where comparison = 'one_doubling'
)

select
    training_records as records,
    training_records / max(training_records) over () as share,
    scores.metric,
    outcome,
    value,
    standard_error,
    gain,
    gain_standard_error,
    -- The score must also be above 0, since a rise from below 0 only means that the model overfits less.
    gain > greatest({{ headroom_get_constant('min_worth') }} * unit, {{ headroom_get_z_95() }} * gain_standard_error)
    and value > {{ headroom_get_z_95() }} * standard_error as is_rising,
    halving_count = 0 as is_last
from {{ ref('headroom_scores') }} as scores
inner join fits using (fit_id)
inner join metrics using (metric)
left join doubling_gains
    on
        scores.fit_id = doubling_gains.fit_id
        and scores.metric = doubling_gains.metric
        and scores.class_id is not distinct from doubling_gains.class_id
left join {{ ref('headroom_outcomes') }} on scores.class_id = outcome_id
order by halving_count desc, scores.metric asc, scores.class_id asc nulls first
