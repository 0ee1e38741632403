{% set related = headroom_get_input(ref('headroom_settings')).get('related', []) %}
{% set table_type = 'struct(name varchar, sql varchar, join_type varchar, count_column varchar)' %}

with related_tables as (
    select unnest({{ headroom_quote_literal(tojson(related)) }}::json::{{ table_type }}[], recursive := true)
),

row_counts as (
    select name as count_column, number, column_values.records
    from {{ ref('headroom_values') }} as column_values
    inner join {{ ref('headroom_columns') }} using (column_id)
    where role = 'candidates'
)

select
    name,
    sql,
    join_type,
    sum(records * (number > 0)::integer)::bigint as matched_records,
    matched_records / sum(records) as matched_share
from related_tables
inner join row_counts using (count_column)
group by name, sql, join_type
order by name
