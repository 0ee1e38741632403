{#- Bins of this width in log-odds resolve a threshold to within 3% of its odds. #}
{%- set bin_width = 0.06 %}
{#- The user's probabilities count as uncalibrated if their mean differs from the reference model's by this much in log-odds. #}
{%- set max_calibration_error = 0.25 %}
{%- set threshold_metrics = headroom_list_metrics('has_threshold') %}

with settings as (
    select *, {{ headroom_has_only_labels(ref('headroom_prediction_counts')) }} as has_only_labels from {{ ref('headroom_settings') }}
),

classes as (
    select outcome_id as class_id, is_flag, count(*) over () > 2 as has_many_classes from {{ ref('headroom_outcomes') }}
    where not (select is_number from settings)
),

-- Unless a metric is requested, the compared estimators and the periods' fits answer with their most probable class.
-- So does the reference model in the audit of a model that gives only classes, which has no threshold to tune.
tuned_fits as (
    select fit_id, split, learner, metric, has_many_classes and metric in ('macro_f1', 'matthews_correlation') as is_per_class
    from {{ ref('headroom_fits') }}
    cross join unnest({{ headroom_quote_array(threshold_metrics) }}) as metrics (metric)
    cross join settings
    cross join (select distinct has_many_classes from classes) as class_count
    where case
        when segment_id is not null then false
        when learner = 'own' and has_only_labels or learner = 'class_shares' and is_per_class then false
        when list_contains(requested_metrics, metric) then true
        else metric <> 'cost' and not is_compared and period is null and not (split = 'audited' and has_only_labels)
    end
),

-- An oracle's probabilities are not binned, so that its score is the exact maximum.
probability_bins as (
    select fit_id, class_id, min(probability) as lowest, max(probability) as highest,
        sum(sample_weight) as records, sum(sample_weight * probability) as positives
    from (
        select fit_id, class_id, sample_weight, y_pred[class_id]::double as probability
        from {{ ref('headroom_scored_rows') }}
        semi join tuned_fits using (fit_id)
        inner join classes on is_flag or has_many_classes
    ) as probabilities
    group by fit_id, class_id, round(ln((greatest(0, probability) + 1e-9) / (greatest(0, 1 - probability) + 1e-9)) / {{ bin_width }})
    union all
    select fit_id, class_id, y_pred, y_pred, sum(sample_weight), sum(sample_weight * y_pred)
    from {{ ref('headroom_oracle_predictions') }}
    inner join (select distinct fit_id, learner from tuned_fits where split = 'oracle') as oracles using (learner)
    group by fit_id, class_id, y_pred
),

-- The counts that the probabilities themselves predict at each threshold, so no outcome affects the choice.
-- The empty bin above all others gives the rule that flags nothing.
expected_counts as (
    select
        fit_id,
        class_id,
        (lowest + lead(highest, 1, -1) over by_probability) / 2 as threshold,
        sum(records) over by_probability as flagged,
        sum(positives) over by_probability as true_positives,
        sum(records) over (partition by fit_id, class_id) as total,
        sum(positives) over (partition by fit_id, class_id) as support
    from (
        select * from probability_bins
        union all
        select distinct fit_id, class_id, 2, 2, 0, 0 from probability_bins
    ) as bins
    window by_probability as (partition by fit_id, class_id order by lowest desc)
),

expected_scores as (
    select
        *,
        flagged / total as flagged_share,
        ln((support + 1) / (greatest(0, total - support) + 1)) as mean_log_odds,
        {{ headroom_compute_ratio('2 * true_positives', 'support + flagged') }} as f1,
        {{ headroom_compute_ratio('2 * (total - support - flagged + true_positives)', '2 * total - support - flagged') }} as rest_f1,
        coalesce(case metric
            when 'f1' then f1
            when 'macro_f1' then if(is_per_class, f1, f1 + rest_f1)
            when 'cost' then true_positives / total - cost_threshold * flagged_share
            else (true_positives * total - support * flagged) / sqrt(abs(support * (total - support) * flagged * (total - flagged)) + 1)
        end, 0) as expected_score
    from expected_counts
    inner join classes using (class_id)
    inner join tuned_fits using (fit_id)
    cross join (select false_positive_cost / (false_positive_cost + false_negative_cost) as cost_threshold from settings) as costs
    where is_flag or is_per_class
),

best_thresholds as (
    select * replace (if(metric = 'cost', cost_threshold, threshold) as threshold) from expected_scores
    qualify row_number() over (partition by fit_id, metric, class_id order by round(expected_score, 10) desc, flagged asc) = 1
),

-- A model that was trained with class weights ranks well, but its probabilities are too high. It flags the reference model's share.
matched_thresholds as (
    select own.* from expected_scores as own
    inner join best_thresholds as reference using (split, metric, class_id)
    where
        own.learner = 'own' and reference.learner = 'reference'
        and abs(own.mean_log_odds - reference.mean_log_odds) > {{ max_calibration_error }}
    qualify row_number() over (
        partition by own.fit_id, metric, class_id order by round(abs(own.flagged_share - reference.flagged_share), 10), own.flagged
    ) = 1
),

thresholds as (
    select * from matched_thresholds
    union all
    select * from best_thresholds anti join matched_thresholds using (fit_id, metric, class_id)
)

-- With more than two classes, a record goes to the class that gains most at the margin. One more record of a class changes its F1
-- in inverse proportion to its size.
select
    fit_id,
    metric,
    {
        'flag_id': any_value(class_id) filter (where classes.is_flag),
        'flag_threshold': any_value(threshold) filter (where classes.is_flag),
        'thresholds': list(coalesce(threshold, 1) order by class_id) filter (where tuned_fits.is_per_class),
        'scales': list(if(metric = 'macro_f1', (total / (support + flagged + 1))::float, 1) order by class_id)
        filter (where tuned_fits.is_per_class)
    } as rule
from tuned_fits
cross join classes
left join thresholds using (fit_id, metric, class_id)
group by fit_id, metric
