with test_rows as (
    select row_number, id, outcome, row_number() over (order by row_number) as row_index from {{ ref('headroom_test_rows') }}
),

-- The fit numbers the test rows in order, after the rows of the sample.
predictions as (
    select
        y_pred::double[] as y_pred,
        list_position(y_pred, list_max(y_pred)) as predicted_class_id,
        loss_predictions,
        row_number() over (order by row_id) as row_index
    from {{ ref('headroom_fit_predictions') }}
    semi join (select fit_id from {{ ref('headroom_fits') }} where split = 'unlabelled') as unlabelled_fit using (fit_id)
),

answer_rule as (
    {{ headroom_select_answer_rule(
        ref('headroom_settings'), ref('headroom_fits'), ref('headroom_decision_rules'), ref('headroom_outcomes'),
        headroom_select_vector_counts(ref('headroom_counts'), ref('headroom_evaluation_counts'))
    ) }}
)

select
    id,
    {{ headroom_select_answer() }} as prediction,
    y_pred[flag_id] as flag_probability,
    row_number
from test_rows
inner join predictions using (row_index)
cross join answer_rule
cross join {{ ref('headroom_outcome_scale') }}
order by row_number
