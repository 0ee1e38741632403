with settings as (
    select * from {{ ref('headroom_settings') }}
),

features as (
    select feature_id, feature from {{ ref('headroom_features') }}
),

split_optimism as (
    select * from {{ ref('headroom_split_optimism') }}
),

-- Another column cannot improve a score that is nearly perfect.
unusable_columns as (
    select 'left_out' as kind, 'unusable_columns' as detector, struct_pack(column_name := name) as details
    from {{ ref('headroom_columns') }}
    where is_unusable and not (select is_solved from {{ ref('headroom_primary_metric') }})
),

-- The union of the `details` structs has the fields of all detectors. Those of other detectors are null.
detections as (
    {%- for detector in headroom_list_detectors() %}
    select * from {{ ref('headroom_' ~ detector) }}
    union all
    {%- endfor %}
    select * from {{ ref('headroom_prediction_errors') }}
),

-- The measured effect of a feature, or of the row order, replaces the suspicion of it.
-- Clusters of near duplicates that are stored together explain a suspicion of the row order.
issues as (
    select * from detections
    anti join split_optimism
        on detections.kind = split_optimism.kind and detections.feature_id is not distinct from split_optimism.feature_id
    where detector <> 'serial_dependence' or not exists (select 1 from detections where detector = 'near_duplicate_clusters')
    union all
    select * from split_optimism
    union all
    select kind, detector, null, null, details from unusable_columns
),

named_issues as (
    select kind, detector, coalesce(features.feature, details.column_name) as feature, others.feature as other_feature, details
    from issues
    left join features using (feature_id)
    left join features as others on issues.other_feature_id = others.feature_id
    where details.is_reported is not false
)

-- Entities or blocks that were held out with little loss of score cannot change the decision.
select
    named_issues.*,
    details.is_optimistic is false as is_harmless,
    list_contains({{ headroom_quote_array(headroom_get_checkable_kinds()) }}, kind)
    and not is_harmless
    -- Other mistaken predictions are only left out, since they cast no doubt on the ceiling.
    and coalesce(details.error_type = 'beats_ceiling', true)
    and not list_has_any(settings.checked, list_concat([kind, feature, other_feature], details.term_names)) as is_urgent
from named_issues
cross join settings
