{# Records by feature, outcome and `packing` ('bin' or 'code'), for `features`, which are entries of the bit layout. #}
{% macro headroom_count_by_feature(cell_outcomes, cell_keys, features, packing) -%}
with cells as materialized (
    select {{ packing }}s, outcome_id, records, training_records, validation_records, training_total, validation_total
    from {{ cell_outcomes }}
    inner join {{ cell_keys }} using (cell_id)
)

-- f3 is the feature whose feature_id is 3. Each feature is one grouping set, and a few sets per query run fastest.
{%- for batch in features | batch(headroom_get_counting_constant('grouping_sets_per_query')) %}
select
    case {% for feature in batch %}when f{{ feature.feature_id }} is not null then {{ feature.feature_id }} {% endfor %}end as feature_id,
    coalesce(f{{ batch | map(attribute='feature_id') | join(', f') }}) as {{ packing }},
    outcome_id,
    count(*) as cells,
    sum(records)::bigint as records,
    sum(training_records)::bigint as training_records,
    sum(validation_records)::bigint as validation_records,
    sum(training_total) as training_total,
    sum(validation_total) as validation_total
from (
    select
        *,
        {%- for feature in batch %}
        {{ headroom_unpack_field('cells', feature, packing) }} as f{{ feature.feature_id }},
        {%- endfor %}
    from cells
)
group by grouping sets ({% for feature in batch %}(f{{ feature.feature_id }}, outcome_id){{ ', ' if not loop.last }}{% endfor %})
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}
