{# Figures and names as they appear in sentences. #}

{# One decimal, or as many as it takes not to show a share as 0% or 100% when it is not. #}
{% macro headroom_format_percent(share) -%}
    list_transform([({{ share }})::double], lambda x: printf(
        '%.' || case
            when x in (0, 1) then 0
            else least(8, greatest(1, ceil(-log10(least(abs(x), abs(1 - x))) - 1e-6) - 2))::integer
        end || 'f%%',
        100 * x
    ))[1]
{%- endmacro %}


{# An upper bound: rounded up, so that it stays true, and never to 100%. #}
{% macro headroom_format_percent_upper_bound(share) -%}
    {%- set scale = 'pow(10, greatest(3, ceil(-log10(nullif(1 - ' ~ share ~ ', 0)))))' -%}
    {{ headroom_format_percent('ceil(' ~ share ~ ' * ' ~ scale ~ ' - 1e-9) / ' ~ scale) }}
{%- endmacro %}


{% macro headroom_format_integer(count) -%}
    format('{:,}', ({{ count }})::hugeint)
{%- endmacro %}


{# "1 record", "2,300 records". #}
{% macro headroom_format_count(count, noun) -%}
    ({{ headroom_format_integer(count) }} || case when {{ count }} = 1 then ' {{ noun }}' else ' {{ noun }}s' end)
{%- endmacro %}


{% macro headroom_format_quoted(text) -%}
    coalesce('"' || {{ text }} || '"', 'blank')
{%- endmacro %}


{# The list of the words of `text`, split at any Unicode space. #}
{% macro headroom_split_at_spaces(text) -%}
    regexp_extract_all({{ text }}, '[^\s\pZ\pC]+')
{%- endmacro %}


{# A quoted name for the printed summary, whose length is limited. A name of over five words keeps its first three and last two. #}
{% macro headroom_format_short_name(text) -%}
    {{ headroom_format_quoted(
        'list_transform([' ~ headroom_split_at_spaces(text) ~ '], lambda words: '
        ~ "if(len(words) > 5, array_to_string(words[:3] || ['…' || words[-2], words[-1]], ' '), " ~ text ~ '))[1]'
    ) }}
{%- endmacro %}


{# The first `max_items` of a list of phrases, and how many more there are. #}
{% macro headroom_format_truncated_list(phrases, max_items=5) -%}
    list_transform([{{ phrases }}], lambda items: array_to_string(items[1:{{ max_items }}], ', ')
        || case when len(items) > {{ max_items }} then ' and ' || (len(items) - {{ max_items }}) || ' more' else '' end)[1]
{%- endmacro %}


{# A value of headroom_time, without its time of day if that is midnight, or its seconds if they are 0. #}
{% macro headroom_format_time(value) -%}
    regexp_replace({{ value }}, ' 00:00:00$|(\d\d:\d\d):00$', '\1')
{%- endmacro %}
