{# The tuned constants that several data checks share. The others are at the top of their models. #}
{% macro headroom_get_check_constant(name) %}
    {% set constants = {} %}

    {# With two balanced classes, a feature with this leak score misclassifies only about 4% of the records. #}
    {% do constants.update(min_leak_score=0.85) %}
    {# A legitimate continuous feature often nearly separates one class of several, and two can nearly separate two classes. #}
    {% do constants.update(min_continuous_leak_score=0.98) %}
    {# A number with more distinct values is continuous, and not a code or a flag. #}
    {% do constants.update(max_discrete_values=10) %}
    {# Chance looks like a leak below these effective sample sizes: of the table, of a class when pairs of features are
       tested, and of a class for each value that it takes. #}
    {% do constants.update(min_table_size=30, min_pair_class_size=10, min_size_per_value=2) %}
    {# Formulas of two features are screened on this many pairs of records. #}
    {% do constants.update(screening_pairs=48) %}
    {# A category with fewer values is not taken for the key of an entity, unless it is named like one. #}
    {% do constants.update(min_entity_values=20) %}
    {# Two dozen features are enough to recognise a near duplicate. #}
    {% do constants.update(max_distance_features=24) %}
    {# With less lag-1 autocorrelation, a model gains next to nothing from the outcomes of adjacent rows. #}
    {% do constants.update(min_outcome_autocorrelation=0.1) %}
    {# Autocorrelations are estimated on segments of consecutive rows. This many rows give a standard error of about 0.02. #}
    {% do constants.update(segment_rows=100, max_segment_sample_rows=5000) %}

    {{ return(constants[name]) }}
{% endmacro %}
