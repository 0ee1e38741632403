{# The features on which cells are compared: those with most values, which best identify a near duplicate. Free text
   and embeddings would add the same to nearly every distance, which hides the gap around a cluster. #}
{% macro headroom_list_distance_features(layout) %}
    {% set features = layout | rejectattr('is_unstructured') | list or layout %}
    {{ return((features | sort(attribute='code_bits', reverse=true))[:headroom_get_check_constant('max_distance_features')]) }}
{% endmacro %}


{# The L1 distance between the rows `a` and `b`, which have a column <prefix><feature_id> for each of the `features`.
   One feature adds at most `max_difference`. #}
{% macro headroom_compute_capped_distance(features, prefix, max_difference) -%}
    ({% for feature in features %}
        least(abs(a.{{ prefix }}{{ feature.feature_id }} - b.{{ prefix }}{{ feature.feature_id }}), {{ max_difference }})
        {{- ' +' if not loop.last }}
    {%- endfor %})
{%- endmacro %}
