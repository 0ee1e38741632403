{% set cell_outcomes, cell_totals = ref('headroom_cell_outcomes'), ref('headroom_cell_totals') %}
{% set counts, evaluation_counts = ref('headroom_counts'), ref('headroom_evaluation_counts') %}
{% set outcome_scale = ref('headroom_outcome_scale') %}
{% set losses = headroom_list_metrics('has_own_fits', 'training_loss') %}

with settings as (
    select * from {{ ref('headroom_settings') }}
),

-- Records that differ in time are different vectors, so the hindsight bound also holds for a model that uses the time.
{% if headroom_has_evaluation_setting() -%}
vector_outcomes as (
    select vector_id, outcome_id, sum(records)::bigint as records from {{ evaluation_counts }}
    where is_evaluation and not (select is_number from settings)
    group by vector_id, outcome_id
),

number_totals as (
    select
        sum(records) as record_count,
        sum({{ headroom_compute_centred_sum_of_squares('squares', 'total', 'records') }}) as within_error,
        {{ headroom_compute_centred_sum_of_squares('sum(squares)', 'sum(total)', 'record_count') }} / record_count as variance
    from (
        select
            sum(counts.records) as records,
            sum(counts.records * outcome_number) as total,
            sum(counts.records * outcome_number ** 2) as squares
        from {{ evaluation_counts }} as counts
        where is_evaluation and (select is_number from settings)
        group by vector_id
    ) as vector_totals
),
{%- else -%}
vector_outcomes as not materialized (
    select cell_id as vector_id, outcome_id, records from {{ cell_outcomes }}
),

number_totals as (
    select sum(records) as record_count, sum(squared_error) as within_error, 1 as variance from {{ cell_totals }}
),
{%- endif %}

classes as (
    select outcome_id as class_id, sum(records)::bigint as class_records, sum(class_records) over () as total_records
    from vector_outcomes
    where not (select is_number from settings)
    group by outcome_id
),

-- Each oracle predicts the class frequencies of a group of records: all evaluation records, a class or a vector.
group_classes as (
    select 'class_shares' as learner, 0 as group_id, class_id, class_records as records from classes
    union all
    select 'perfect', class_id, class_id, class_records from classes
    union all
    select 'hindsight', vector_id, outcome_id, records from vector_outcomes
),

group_predictions as (
    select
        learner,
        group_id,
        sum(records) as group_records,
        {{ headroom_select_best_class('records') }} as predicted_class_id,
        {{ headroom_select_best_class('records / class_records') }} as balanced_class_id
    from group_classes
    inner join classes using (class_id)
    group by learner, group_id
),

nonzero_predictions as (
    select
        learner,
        class_id,
        records / group_records as y_pred,
        class_id = predicted_class_id as is_predicted,
        class_id = balanced_class_id as is_balanced_predicted,
        sum(group_records)::double as sample_weight
    from group_classes
    inner join group_predictions using (learner, group_id)
    group by all
),

-- The records of the groups that lack a class.
zero_predictions as (
    select learner, class_id, any_value(total_records) - sum(sample_weight) as remaining_records
    from nonzero_predictions
    inner join classes using (class_id)
    group by learner, class_id
    having remaining_records > 0
),

-- In regression, an oracle's scores depend only on its residual variance. So two synthetic predictions with that
-- residual variance, one on each side of the mean, represent all of its predictions.
residual_variances as (
    select
        unnest(['class_shares', 'hindsight', 'perfect']) as learner,
        unnest([variance, least(variance, within_error / record_count), 0]) as residual_variance,
        variance,
        record_count / 2 as sample_weight
    from number_totals
    where (select is_number from settings)
),

-- For each other requested loss, the outcomes of each oracle's groups: all evaluation records, or a vector.
group_outcomes as (
    select
        unnest(['class_shares', 'hindsight']) as learner,
        unnest([0, vector_id]) as group_id,
        loss,
        records,
        if(loss = 'squared_log_error', ln(1 + greatest(0, outcome)), outcome) as number,
        records / if(loss = 'relative_error', abs(outcome), 1) as loss_weight
    from (
        select vector_id, records, outcome_mean + outcome_spread * outcome_number as outcome
        from ({{ headroom_select_vector_counts(counts, evaluation_counts) }}) as vector_counts
        cross join {{ outcome_scale }}
        where is_evaluation
    ) as evaluated_outcomes
    cross join (select unnest(losses) as loss from settings) as requested_losses
),

-- The best constant is the mean for a squared error, and the weighted median for an absolute one.
group_optima as (
    select
        learner,
        group_id,
        loss,
        if(loss = 'squared_log_error', weighted_avg(number, loss_weight), min(number) filter (where is_upper_half)) as optimum
    from (
        select *, 2 * sum(loss_weight) over (same_group order by number) >= sum(loss_weight) over same_group as is_upper_half
        from group_outcomes
        window same_group as (partition by learner, group_id, loss)
    ) as ranked_outcomes
    group by learner, group_id, loss
),

mean_losses as (
    select
        learner,
        {%- for loss in losses %}
        sum(loss_weight * abs(number - optimum) ** {{ 2 if loss == 'squared_log_error' else 1 }}) filter (where loss = '{{ loss }}')
        / sum(records) filter (where loss = '{{ loss }}') as {{ loss }}{{ ',' if not loop.last }}
        {%- endfor %}
    from group_outcomes
    inner join group_optima using (learner, group_id, loss)
    group by learner
    union all
    select 'perfect'{{ ', 0' * losses | length }}
),

predictions as (
    select *, y_pred * (1 - y_pred) as y_true_variance from nonzero_predictions
    union all
    select learner, class_id, 0, false, false, remaining_records, 0 from zero_predictions
    union all
    select learner, 1, unnest([1, -1]) * sqrt(variance - residual_variance), true, true, sample_weight, residual_variance
    from residual_variances
)

select * from predictions
left join mean_losses using (learner)
