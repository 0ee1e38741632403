with fits as (
    select * from {{ ref('headroom_fits') }}
    where is_compared
),

metrics as (
    select * from {{ ref('headroom_metrics') }}
    where is_public
)

select
    {{ headroom_format_learner_name("replace(learner, 'majority_class', 'majority_baseline')", "task_type = 'number'") }} as estimator,
    metric,
    outcome,
    value,
    standard_error,
    scores.records,
    training_records
from {{ ref('headroom_scores') }} as scores
inner join fits using (fit_id)
inner join metrics using (metric)
left join {{ ref('headroom_outcomes') }} on class_id = outcome_id
order by estimator asc, metric asc, class_id asc nulls first
