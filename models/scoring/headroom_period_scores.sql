with fits as (
    select * replace (case learner when 'own' then 'own_model' when 'fast_xgboost' then 'xgboost' else learner end as learner)
    from {{ ref('headroom_fits') }}
    where period is not null
),

metrics as (
    select * from {{ ref('headroom_metrics') }}
    where is_public
)

select period, {{ headroom_format_learner_name('learner', "task_type = 'number'") }} as rule, metric, value, standard_error, records
from {{ ref('headroom_scores') }}
inner join fits using (fit_id)
inner join metrics using (metric)
where
    is_overall
    and (learner <> 'own_model' or prediction_type = 'classes' or not {{ headroom_has_only_labels(ref('headroom_prediction_counts')) }})
order by period, rule, metric
