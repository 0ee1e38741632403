{# The normal quantile of a two-sided 95% interval. #}
{% macro headroom_get_z_95() -%}
    1.96::double
{%- endmacro %}


{# The same quantile of Student's t distribution, by the series expansion of Fisher (1925). #}
{% macro headroom_compute_t_95(inverse_degrees_of_freedom) -%}
    ({{ headroom_get_z_95() }} + 2.37 * {{ inverse_degrees_of_freedom }} + 2.82 * {{ inverse_degrees_of_freedom }} ** 2)
{%- endmacro %}


{# The normal quantile of the 90% intervals of `options`. #}
{% macro headroom_get_z_90() -%}
    1.645::double
{%- endmacro %}


{# The upper end of Wilson's interval for a `rate` among `size` independent records. #}
{% macro headroom_compute_wilson_high(rate, size, z) -%}
    ({{ rate }} * {{ size }} + {{ z ** 2 / 2 }} + {{ z }} * sqrt({{ size }} * {{ rate }} * (1 - {{ rate }}) + {{ z ** 2 / 4 }})) / ({{ size }} + {{ z ** 2 }})
{%- endmacro %}


{# Rounds off the last digits of a floating-point sum, which depend on the order of addition. `unit` is the scale of `value`. #}
{% macro headroom_round_deterministic(value, unit=none) -%}
    round({{ value }}, 10{{ ' - floor(log10(' ~ unit ~ '))::integer' if unit }})
{%- endmacro %}
