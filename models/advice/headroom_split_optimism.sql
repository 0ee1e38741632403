{#- Held-out blocks make a model extrapolate, which costs even a stable signal part of its gain over the baseline:
    up to 11% in simulations. #}
{%- set max_extrapolation_loss = 0.2 %}
{#- An entity column or a date that loses this fraction of what the blocks lose is taken for the same cause. #}
{%- set min_explained_fraction = 0.75 %}

with primary_metric as (
    select metric as primary_metric, worth from {{ ref('headroom_primary_metric') }}
),

ceiling_intervals as (
    select metric, direction, baseline from {{ ref('headroom_ceiling_intervals') }}
),

differences as (
    select comparison, feature_id, metric, value, baseline_value, gain, standard_error
    from {{ ref('headroom_paired_differences') }}
    inner join {{ ref('headroom_fits') }} using (fit_id)
    where comparison in ('new_entities', 'later_records', 'row_blocks') and is_overall
),

splits as (
    select
        comparison,
        case comparison when 'new_entities' then 'entity' else 'drift' end as kind,
        feature_id,
        list(struct_pack(metric, random_split_score := baseline_value, separated_split_score := value) order by metric) as scores,
        bool_and(direction * (value - baseline) <= 0) as is_no_better_than_baseline,
        -- Accuracy or R² is the fallback where the primary metric is undefined, as AUC is if the latest records have one class.
        first(-gain - {{ headroom_get_z_95() }} * standard_error > worth order by metric <> primary_metric) as is_significant,
        first(least(1, -gain / greatest(0, direction * (baseline_value - baseline))) order by metric <> primary_metric) as lost_share,
        is_significant and (comparison <> 'row_blocks' or lost_share > {{ max_extrapolation_loss }}) as is_optimistic
    from differences
    inner join ceiling_intervals using (metric)
    inner join primary_metric on metric = primary_metric or {{ headroom_has_metric_trait('is_plain') }}
    group by comparison, feature_id
),

feature_splits as (
    select coalesce(max(lost_share), 0) as max_feature_lost_share from splits
    where comparison <> 'row_blocks' and is_optimistic
)

-- A date or the row order is reported only if the score falls. An entity column was suspicious before it was tested.
select
    kind,
    'split_optimism' as detector,
    feature_id,
    null::integer as other_feature_id,
    struct_pack(
        scores,
        is_no_better_than_baseline,
        is_optimistic,
        is_reported := case comparison
            when 'new_entities' then true
            when 'later_records' then is_significant
            else is_significant and max_feature_lost_share < {{ min_explained_fraction }} * lost_share
        end is true
    ) as details
from splits
cross join feature_splits
