{% set fits, segments, scores = ref('headroom_fits'), ref('headroom_segments'), ref('headroom_scores') %}
{% set primary_metric, metrics = ref('headroom_primary_metric'), ref('headroom_metrics') %}
{% set metric_statistics, paired_differences = ref('headroom_metric_statistics'), ref('headroom_paired_differences') %}
{% set min_decay, max_decay = headroom_get_constant('min_decay'), headroom_get_constant('max_likely_decay') %}
{% set evaluation = ref('headroom_evaluation') %}
{% set record_forecasts, prediction_counts = ref('headroom_record_forecasts'), ref('headroom_prediction_counts') %}

{% if not headroom_has_segments() -%}
-- headroom_segments is not set.
select
    feature, value, records, '' as metric, 0::double as achieved, 0::double as standard_error,
    0::double as model_score, records as audited_records, 0::double as record_share, 0::double as loss_share,
    0::double as double_records_gain, 0::double as double_records_gain_low, 0::double as double_records_gain_high, is_pooled
from {{ segments }}
limit 0
{%- else -%}
with chosen_metric as (
    select metric, direction, perfect, unit, training_loss, prediction_type
    from {{ primary_metric }}
    inner join (select metric, unit, training_loss, prediction_type from {{ metrics }}) as traits using (metric)
),

fits as (
    select * from {{ fits }}
    where segment_id is not null or is_reference
),

-- As in the audit, the user's average precision has scikit-learn's handling of ties.
segment_scores as (
    select segment_id, learner, value as score, standard_error, records as scored_records
    from {{ scores }} as scores
    inner join fits using (fit_id)
    inner join chosen_metric
        on scores.metric = if(learner = 'own' and chosen_metric.metric = 'average_precision', 'tied_', '') || chosen_metric.metric
    where
        is_overall and halving_count = 0
        and (learner <> 'own' or prediction_type = 'classes' or not {{ headroom_has_only_labels(prediction_counts) }})
),

losses as (
    select
        segment_id,
        sum(case training_loss
            {%- for loss in headroom_get_metrics() | map(attribute='training_loss') | unique %}
            when '{{ loss }}' then {{ 'cross_entropy' if loss == 'log_loss' else loss }}
            {%- endfor %}
        end) as total_loss
    from {{ metric_statistics }}
    inner join fits using (fit_id)
    cross join chosen_metric
    where not is_replicate and learner = 'reference' and halving_count = 0
    group by segment_id
),

recent_gains as (
    select segment_id, gain as recent_gain, standard_error as recent_error
    from {{ paired_differences }}
    inner join fits using (fit_id)
    semi join chosen_metric using (metric)
    where is_overall and comparison in ('two_doublings', 'segment_doublings')
),

-- Decay is the next doubling's gain over the mean gain of the last two. Each segment has the decay of the whole table's forecast.
-- Where the table's curve is flat that is undefined, and is taken from a smooth curve.
table_decay as (
    select least({{ max_decay }}, coalesce(case when recent_gain > 0 then 2 * gain / recent_gain end, {{ min_decay }})) as decay
    from recent_gains
    left join (select gain from {{ record_forecasts }} semi join chosen_metric using (metric) where multiple = 2) as forecast on true
    where segment_id is null
),

forecasts as (
    select
        segment_id,
        {{ headroom_get_z_90() }} * {{ headroom_get_constant('training_variance_factor') }} * recent_error as recent_margin,
        list_transform(
            [
                least(decay, {{ min_decay }}) * (recent_gain - recent_margin),
                decay * recent_gain,
                {{ max_decay }} * (recent_gain + recent_margin)
            ],
            lambda gain: {{ headroom_round_deterministic('greatest(0, least(direction * (perfect - score), gain / 2))', 'unit') }}
        ) as gains
    from recent_gains
    inner join segment_scores using (segment_id)
    cross join chosen_metric
    cross join table_decay
    where learner = 'reference'
)

select
    feature,
    value,
    records,
    chosen_metric.metric,
    reference.score as achieved,
    reference.standard_error,
    own.score as model_score,
    own.scored_records as audited_records,
    records / (select evaluation_records from {{ evaluation }}) as record_share,
    {{ headroom_round_deterministic(headroom_compute_ratio('total_loss', '(select total_loss from losses where segment_id is null)')) }}
        as loss_share,
    gains[2] as double_records_gain,
    gains[1] as double_records_gain_low,
    gains[3] as double_records_gain_high,
    is_pooled
from {{ segments }} as segments
cross join chosen_metric
left join (select * from segment_scores where learner = 'reference') as reference using (segment_id)
left join (select * from segment_scores where learner = 'own') as own using (segment_id)
left join losses using (segment_id)
left join forecasts using (segment_id)
order by segments.segment_id
{%- endif %}
