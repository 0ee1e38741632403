{# A ratio that is null where the denominator is 0. DuckDB's own division returns infinity or NaN. #}
{% macro headroom_compute_ratio(numerator, denominator) -%}
    (({{ numerator }})::double / nullif({{ denominator }}, 0))
{%- endmacro %}


{# A sum of floats whose last digits do not depend on the thread schedule. It sorts, so keep its input small. #}
{% macro headroom_sum_deterministic(term) -%}
    sum({{ term }} order by {{ term }})
{%- endmacro %}


{# p log2 p, with its limit 0 at p = 0. #}
{% macro headroom_compute_plogp(p) -%}
    case when {{ p }} > 0 then ({{ p }}) * log2({{ p }}) else 0 end
{%- endmacro %}


{# A query that returns the dictionaries in `rows`, numbered by `position`. #}
{% macro headroom_select_values(rows) -%}
    select * from (values
        {%- for row in rows %}
        ({{ loop.index }}{% for value in row.values() %}, {{ headroom_quote_literal(value) if value is string else tojson(value) }}{% endfor %}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as literal_rows (position, {{ rows[0].keys() | join(', ') }})
{%- endmacro %}
