{#- The names of a key, other than "id". #}
{%- set entity_name_pattern = '(?i)(^|[^a-z])(patient|subject|participant|person|customer|client|user|member|student'
    ~ '|speaker|author|household|account|device|session)[ _.-]?(no|nr|num|number|code|name)?$' %}
{#- A feature that is named like an entity, and nearly determines the outcome, needs fewer values than min_entity_values. #}
{%- set min_named_values = 8 %}
{#- Most categories have a small effect on the outcome, so only the name makes a small effect suspicious. #}
{%- set min_unnamed_score = 0.5 %}
{%- set min_named_score = 0.1 %}
{#- Larger groups are as often stores, regions or days, which recur in new records, so they need a higher score. #}
{%- set max_small_group_records = 100 %}
{%- set min_large_group_score = 0.25 %}
{#- A value with a larger share of the records is a placeholder, such as "none" or "guest". #}
{%- set max_group_share = 0.2 %}
{#- If a smaller share of the records repeats, a random split mostly tests on new entities anyway. #}
{%- set min_repeated_share = 0.25 %}
{#- The leak score must be this many standard errors above 0, since hundreds of features may be tested. #}
{%- set min_z = 5 %}
{%- set min_leak_score = headroom_get_check_constant('min_leak_score') %}

with outcomes as (
    select * from {{ ref('headroom_outcomes') }}
),

duplicate_stats as (
    select * from {{ ref('headroom_duplicate_stats') }}
),

group_column as (
    select * from {{ ref('headroom_columns') }}
    where role = 'group'
),

repeated_codes as (
    select feature_id, code from {{ ref('headroom_feature_values') }}
    where records > 1
),

-- A feature with about one value per class is a leak, not an entity.
features as (
    select *, is_named_like_a_key or regexp_matches(feature, '{{ entity_name_pattern }}') as is_named
    from {{ ref('headroom_features') }}
    where distinct_values >= greatest({{ min_named_values }}, 2 * (select count(*) from outcomes))
),

-- Duplicates would make every feature look like the key of an entity, so each set of them counts once.
value_outcomes as (
    select feature_id, is_exact, code, outcome_id, case when has_duplicates then cells else records end as records
    from (
        select feature_id, true as is_exact, code, outcome_id, cells, records from {{ ref('headroom_code_outcome_counts') }}
        semi join repeated_codes using (feature_id, code)
        union all
        select feature_id, not is_binned, bin, outcome_id, cells, records from {{ ref('headroom_bin_outcome_counts') }}
        inner join features using (feature_id)
    )
    cross join duplicate_stats
),

totals as (
    select case when has_duplicates then effective_table_size else (select sum(records) from outcomes) end as record_count
    from duplicate_stats
),

value_groups as materialized (
    select feature_id, is_exact, code, sum(records) as group_records
    from value_outcomes
    group by all
    having group_records > 1 and (group_records <= {{ max_group_share }} * (select record_count from totals) or not is_exact)
),

group_outcomes as (
    select * from value_outcomes
    semi join value_groups using (feature_id, is_exact, code)
),

-- A number's bins capture its smooth effect. Only what its exact values add to that indicates an entity.
feature_scores as (
    select
        feature_id,
        min(mean_score) filter (where is_exact) as leak_score,
        leak_score - greatest(0, min(mean_score) filter (where not is_exact)) as score_above_bins
    from (
        select feature_id, is_exact, {{ headroom_sum_deterministic('leak_score * class_records') }} / sum(class_records) as mean_score
        from ({{ headroom_compute_leak_score('group_outcomes', 'feature_id, is_exact', 'code') }})
        group by feature_id, is_exact
    )
    group by feature_id
),

feature_groups as (
    select
        feature_id,
        count(*) as repeated_values,
        sum(group_records) as repeated_records,
        sum(group_records * (group_records <= {{ max_small_group_records }})::integer) >= repeated_records / 2 as has_small_groups
    from value_groups
    where is_exact
    group by feature_id
)

select
    'entity' as kind,
    'entity_columns' as detector,
    feature_id,
    null::integer as other_feature_id,
    struct_pack(
        repeated_values,
        leak_score,
        -- A feature with about as many values as headroom_group only describes its entities, which no split separates.
        is_reported := repeated_values < coalesce((select distinct_values / 2 from group_column), 'inf')
    ) as details
from feature_groups
inner join feature_scores using (feature_id)
inner join features using (feature_id)
where
    repeated_records >= {{ min_repeated_share }} * (select record_count from totals)
    and leak_score >= {{ min_z }} / sqrt(repeated_records)
    and case
        when repeated_values < {{ headroom_get_check_constant('min_entity_values') }}
            then is_named and leak_score >= {{ min_leak_score }} and repeated_values >= {{ min_named_values }}
        when is_named and has_small_groups then leak_score >= {{ min_named_score }}
        when is_named then leak_score >= {{ min_large_group_score }}
        else
            score_above_bins >= {{ min_unnamed_score }}
            and (has_small_groups or (is_numeric and leak_score >= {{ min_leak_score }}))
    end
