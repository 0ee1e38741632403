{# The ceiling's shared formulas. docs/ceiling.md derives them. #}

{# The sum of `term` over a record's duplicates in its own fold, excluding the record itself and the rest of its cluster. #}
{% macro headroom_sum_over_duplicates(term) -%}
    sum(records * {{ term }}) over (partition by vector_id, fold, class_id) - case
        when cluster_id is null then {{ term }}
        else sum(records * {{ term }}) over (partition by vector_id, fold, class_id, cluster_id)
    end
{%- endmacro %}


{# Converts a fall in the logarithm of the squared error to the excess risk ratio that it removes. #}
{% macro headroom_convert_gain_to_excess_risk(gain) -%}
    (1 - exp(-greatest(0, {{ gain }})))
{%- endmacro %}


{# The excess risk ratio that all future doublings of the records remove, if the learning curve now has `slope`. #}
{% macro headroom_extrapolate_slope(slope) -%}
    {{ headroom_convert_gain_to_excess_risk(headroom_get_constant('extrapolation_factor') ~ ' * (' ~ slope ~ ')') }}
{%- endmacro %}


{# The fraction of a metric's gap to a perfect score that is closed by removing `excess_risk`, read from a `gain_curve` of
   headroom_ceiling_intervals. It interpolates between the square roots of both, whose relation is nearly linear. #}
{% macro headroom_interpolate_gap_fraction(excess_risk, gain_curve) -%}
    (list_sum(list_transform(
        {{ gain_curve }},
        lambda segment: segment['rise'] * least(1, greatest(0, sqrt(least(1, greatest(0, {{ excess_risk }}))) - segment['start']) / segment['width'])
    )) ** 2)
{%- endmacro %}


{# An aggregate that combines the features' `key_parts` into a list of one sort key for each sort order. #}
{% macro headroom_combine_key_parts(key_parts) -%}
    [{% for index in range(headroom_get_constant('sort_order_count')) %}bit_or({{ key_parts }}[{{ index + 1 }}]){{ ', ' if not loop.last }}{% endfor %}]
{%- endmacro %}


{# The class with the highest `score`; of tied classes, the first. Comparing one double is faster than comparing a pair. #}
{% macro headroom_select_best_class(score) -%}
    arg_max(class_id, ({{ score }})::double * (1 - class_id * 1e-13))
{%- endmacro %}
