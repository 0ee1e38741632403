{% set encoded_rows, evaluation = ref('headroom_encoded_rows'), ref('headroom_evaluation') %}
{% set column_values, columns = ref('headroom_values'), ref('headroom_columns') %}
{% set min_entities = headroom_get_counting_constant('min_segment_entities') %}

{% if not headroom_has_segments() -%}
-- headroom_segments is not set.
select
    0 as segment_id, 0::bigint as segment_index, '' as feature, '' as value, false as is_pooled, []::integer[] as codes,
    0::bigint as records
limit 0
{%- else -%}
with segment_values as (
    select segment_index, feature, code, bin, value, number
    from (
        select column_id, name as feature, row_number() over (order by column_id) as segment_index from {{ columns }}
        where is_segment
    ) as segment_columns
    inner join {{ column_values }} using (column_id)
),

code_counts as (
    select segment_index, code, entity_id, sum(records) as records
    from (
        select generate_subscripts(segment_codes, 1) as segment_index, unnest(segment_codes) as code, entity_id, records
        from {{ encoded_rows }}
        cross join {{ evaluation }}
        where {{ headroom_is_evaluation() }}
    ) as evaluation_rows
    group by segment_index, code, entity_id
),

-- A value of very few entities would disclose their outcomes, so it is pooled with the values beyond the largest.
bins as (
    select
        segment_index,
        bin,
        {{ headroom_count_entities() }} < {{ min_entities }}
        or row_number() over (partition by segment_index order by sum(records) desc, bin asc)
        > {{ headroom_get_constant('max_segment_values') }} as is_pooled
    from code_counts
    inner join segment_values using (segment_index, code)
    group by segment_index, bin
),

grouped_values as (
    select *, case when not is_pooled then bin end as segment_bin from segment_values
    inner join bins using (segment_index, bin)
),

segment_sizes as (
    select segment_index, segment_bin, sum(records)::bigint as segment_records
    from code_counts
    inner join grouped_values using (segment_index, code)
    group by segment_index, segment_bin
    having {{ headroom_count_entities() }} >= {{ min_entities }}
),

segment_labels as (
    select
        segment_index,
        segment_bin,
        feature,
        is_pooled,
        case when is_pooled then 'other values' when count(*) = 1 then any_value(value) else {{ headroom_format_bin_range() }} end as label,
        list(code order by code) as codes
    from grouped_values
    group by segment_index, segment_bin, feature, is_pooled
)

select
    row_number() over (order by segment_labels.segment_index, segment_labels.segment_bin)::integer as segment_id,
    segment_labels.segment_index,
    feature,
    label as value,
    is_pooled,
    codes,
    segment_records as records
from segment_labels
inner join segment_sizes on {{ headroom_match_keys('segment_labels', 'segment_sizes', ['segment_index', 'segment_bin']) }}
{%- endif %}
