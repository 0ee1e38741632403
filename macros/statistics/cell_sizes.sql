{# For each min_cell_size, the cells of at least that size: their number, their records, and the sum of each
   of the `summed_columns`. `cell_totals` has the columns of headroom_cell_totals. #}
{% macro headroom_aggregate_by_cell_size(cell_totals, summed_columns) -%}
    with size_totals as (
        select
            records as cell_size,
            count(*) as cells,
            sum(records) as records,
            sum(records * is_mixed::integer) as mixed_records,
            {% for column in summed_columns %}sum({{ column }}) as {{ column }}, {% endfor %}
        from {{ cell_totals }}
        group by cell_size
    ),

    cumulative_totals as (
        select cell_size, sum(columns(* exclude (cell_size))) over (order by cell_size desc) from size_totals
    ),

    -- The figures change just above each size that occurs. Round thresholds are added for readers.
    thresholds as (
        select cell_size + 1 as min_cell_size from size_totals
        union
        select unnest([1, 2, 5, 10, 20, 50])
    )

    select
        min_cell_size,
        cells::bigint as cells,
        records::bigint as records,
        records / max(records) over () as record_share,
        mixed_records / records as mixed_share,
        {{ summed_columns | join(', ') }}
    from thresholds
    asof join cumulative_totals on min_cell_size <= cell_size
{%- endmacro %}


{# The number of entities: an aggregate over rows with `entity_id` and `records`. A record without an entity counts as one. #}
{% macro headroom_count_entities() -%}
    (count(distinct entity_id) + coalesce(sum(records) filter (where entity_id is null), 0))::bigint
{%- endmacro %}
