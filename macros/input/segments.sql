{# The columns of headroom_segments. Their codes accompany the encoded rows as `segment_codes`, in the order of their column ids. #}

{% macro headroom_has_segments() %}
    {{ return(headroom_get_setting('segments') | length > 0) }}
{% endmacro %}


{# A query that repeats each of `rows`, which have segment_codes, for each of its segments, and adds segment_id. #}
{% macro headroom_add_segment_ids(rows, segments) -%}
    select * exclude (segment_index, code)
    from (select *, generate_subscripts(segment_codes, 1) as segment_index, unnest(segment_codes) as code from {{ rows }}) as coded_rows
    inner join (select segment_index, unnest(codes) as code, segment_id from {{ segments }}) as segment_ids using (segment_index, code)
{%- endmacro %}


{# An aggregate over the values of one bin, which have code, value and number: its range, as "3 to 7".
   A computed number can have 17 digits, so it is shortened to 6 significant ones. #}
{% macro headroom_format_bin_range() -%}
    {%- set label = "coalesce(case when regexp_matches(value, '^-?\\d{1,5}\\.\\d{7}') then printf('%.6g', number) end, " ~ headroom_format_time('value') ~ ')' -%}
    arg_min({{ label }}, code) || ' to ' || arg_max({{ label }}, code)
{%- endmacro %}
