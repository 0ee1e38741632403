with audit_rows as (
    select * from {{ ref('headroom_audit_rows') }}
    where is_audited
),

prediction_counts as (
    select prediction_counts.* from {{ ref('headroom_prediction_counts') }} as prediction_counts
    cross join {{ ref('headroom_evaluation') }}
    where {{ headroom_is_evaluation() }}
),

cell_keys as (
    select * from {{ ref('headroom_cell_keys') }}
),

settings as (
    select * from {{ ref('headroom_settings') }}
),

feature_values as (
    select * from {{ ref('headroom_feature_values') }}
),

outcome_scale as (
    select * from {{ ref('headroom_outcome_scale') }}
),

metrics as (
    select * from {{ ref('headroom_metrics') }}
),

reference_rules as (
    select metric, rule from {{ ref('headroom_decision_rules') }}
    inner join {{ ref('headroom_fits') }} using (fit_id)
    where split = 'audited' and learner = 'reference'
),

features as (
    select feature_id, feature from {{ ref('headroom_features') }}
),

{% if headroom_get_setting('predictions') is none %}
-- Without predictions only the columns are needed, so the search is not even planned.
no_segments as (
    select
        null::bigint as rank, null::varchar as segment, null::varchar[] as features, null::bigint as records, null::varchar as loss,
        null::double as model_loss, null::double as reference_loss, null::double as z
    limit 0
)

select * from no_segments
{% else %}
{% set layout = headroom_get_bit_layout(ref('headroom_features')) %}
cell_bins as (
    select cell_id, {{ headroom_unpack_codes(layout, 'cell_keys', 'bin') }} as bins
    from cell_keys
    semi join prediction_counts using (cell_id)
),

-- The chosen metric, if it is a mean over records. A model that gives only classes is compared at that metric's threshold.
loss_choice as (
    select
        case
            when is_number then if({{ headroom_has_metric_trait('has_own_fits', 'chosen_metric') }}, chosen_metric, 'rmse')
            when not {{ headroom_has_only_labels('prediction_counts') }} then 'brier_score'
            else if(chosen_metric = 'cost', chosen_metric, 'error_rate')
        end as loss,
        false_negative_cost,
        false_positive_cost,
        (select rule from reference_rules where metric = chosen_metric) as rule
    from settings
),

loss_function as (
    select loss_choice.*, coalesce(unit, 1) as unit, if(loss in ('rmse', 'rmsle'), 2, 1) as loss_power from loss_choice
    left join metrics on loss = metric
),

row_losses as (
    select
        *,
        list_position(y_pred, list_max(y_pred)) as predicted_class_id,
        if(learner = 'own', predicted_class_id, {{ headroom_apply_decision_rule('rule') }}) as decided_class_id,
        case loss
            when 'rmse' then (outcome_number - y_pred[1]) ** 2
            when 'brier_score' then 1 - 2 * y_pred[outcome_id] + list_inner_product(y_pred, y_pred)
            {%- for row in headroom_get_metrics() if row.has_own_fits %}
            when '{{ row.metric }}' then {{ headroom_compute_row_loss(row.training_loss) }} / unit
            {%- endfor %}
            when 'cost' then case
                when (decided_class_id = rule.flag_id) = (outcome_id = rule.flag_id) then 0
                else if(outcome_id = rule.flag_id, false_negative_cost, false_positive_cost) / unit
            end
            else (decided_class_id <> outcome_id)::integer
        end as row_loss
    from audit_rows
    cross join loss_function
    cross join outcome_scale
),

paired_losses as (
    select
        cell_id,
        sum(sample_weight) filter (where learner = 'own') as records,
        sum(sample_weight * row_loss) filter (where learner = 'own') as model_loss,
        model_loss - sum(sample_weight * row_loss) filter (where learner = 'reference') as excess_loss,
        sum(if(learner = 'own', perturbation, -perturbation) * row_loss) as excess_delta
    from row_losses
    group by cell_id, own_id
),

-- Sums for each combination of bins, so that they add up to any segment.
bin_losses as materialized (
    select bins, sum(records) as records, sum(model_loss) as model_loss, sum(excess_loss) as excess_loss, sum(excess_delta ** 2) as variance
    from paired_losses
    inner join cell_bins using (cell_id)
    group by bins
),

batch_perturbations as (
    select sum(perturbation) as total, sum(perturbation ** 2) as sum_of_squares from audit_rows
    where learner = 'own'
    group by batch
),

-- The design effect is the variance inflation from entities and copies, beyond each row's own perturbation (Kish, 1965).
overall as (
    select
        greatest(0, sum(excess_loss) / sum(records)) as overall_excess_loss,
        (select greatest(1, sum(total ** 2) / sum(sum_of_squares)) from batch_perturbations) as design_effect
    from bin_losses
),

single_segments as (
    select [{ 'feature_id': feature_id, 'bin': bins[feature_id] }] as conditions, {{ headroom_aggregate_segment() }}
    from bin_losses
    cross join features
    cross join overall
    group by conditions, overall_excess_loss, design_effect
),

-- A weak pair of values also shows in each of its values, so pairs are searched only among the features with the largest z.
screened_features as (
    select conditions[1]['feature_id'] as feature_id from single_segments
    group by feature_id
    order by max(z)::float desc, feature_id asc
    limit {{ headroom_get_constant('max_paired_features') }}
),

pair_segments as (
    select
        list_transform([a.feature_id, b.feature_id], lambda id: { 'feature_id': id, 'bin': bins[id] }) as conditions,
        {{ headroom_aggregate_segment() }}
    from bin_losses
    cross join screened_features as a
    inner join screened_features as b on a.feature_id < b.feature_id
    cross join overall
    group by conditions, overall_excess_loss, design_effect
),

-- A pair is kept only if its z exceeds that of each of its values.
segments as (
    select * from single_segments
    union all
    select * from pair_segments
    where z > (select max(single.z) from single_segments as single where list_contains(pair_segments.conditions, single.conditions[1]))
),

distinct_segments as (
    select * from segments
    qualify row_number() over (partition by fingerprint order by len(conditions), conditions) = 1
),

-- By the union bound, the largest z of m segments exceeds sqrt(2 ln(m / alpha)) with a probability under alpha.
-- To cover pairs, m is the square of the number of single segments.
significant_segments as (
    select * from distinct_segments
    where z > (select sqrt(2 * ln(count(*) ** 2 / {{ headroom_get_counting_constant('significance') }})) from single_segments)
),

-- A segment of very few entities would disclose their values.
disclosable_segments as (
    select conditions
    from significant_segments
    inner join (select bins, entity_id, records from prediction_counts inner join cell_bins using (cell_id)) as audited
        on bins[conditions[1]['feature_id']] = conditions[1]['bin'] and bins[conditions[-1]['feature_id']] = conditions[-1]['bin']
    group by conditions
    having {{ headroom_count_entities() }} >= {{ headroom_get_counting_constant('min_segment_entities') }}
),

ranked_segments as (
    select *, row_number() over (order by z::float desc, conditions asc) as rank
    from significant_segments
    semi join disclosable_segments using (conditions)
    qualify rank <= {{ headroom_get_constant('max_listed_segments') }}
),

-- A bin is one value, or a range of a numeric feature's values.
condition_labels as (
    select
        rank,
        feature_id,
        feature,
        feature || case
            when count(*) = 1 then ' is ' || {{ headroom_format_quoted('any_value(value)') }}
            else ' is from ' || {{ headroom_format_bin_range() }}
        end as label
    from (select rank, unnest(conditions, recursive := true) from ranked_segments) as segment_conditions
    inner join feature_values using (feature_id, bin)
    inner join features using (feature_id)
    group by rank, feature_id, feature
),

segment_labels as (
    select rank, list(feature order by feature_id) as features, string_agg(label, ' and ' order by feature_id) as segment
    from condition_labels
    group by rank
)

select
    rank,
    segment,
    features,
    record_count::bigint as records,
    loss,
    {{ headroom_round_deterministic('unit * mean_loss ** (1 / loss_power)', 'unit') }} as model_loss,
    {{ headroom_round_deterministic('unit * abs(mean_loss - mean_excess_loss) ** (1 / loss_power)', 'unit') }} as reference_loss,
    round(z, 4) as z
from ranked_segments
inner join segment_labels using (rank)
cross join loss_function
order by rank
{% endif %}
