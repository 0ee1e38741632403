{# The tuned constants of the task type. headroom_is_number_outcome applies them. #}
{% macro headroom_get_outcome_constant(name) %}
    {% set constants = {} %}

    {# The outcome is first profiled on this many rows. #}
    {% do constants.update(head_rows=50000) %}
    {# Up to 5 dates or durations are usually options of a form. Up to 10 numbers are usually digits, grades or short scales. #}
    {% do constants.update(max_temporal_classes=5, max_untested_classes=10) %}
    {# The order test reads about this many feature values, and at most this many distinct feature tuples. #}
    {% do constants.update(sample_values=500000, sample_tuples=20000) %}
    {# A feature with up to 50 values has a bucket per value, so a copy of a class code is not mistaken for a trend.
       A feature with fractions is seldom a code, so its limit is the outcome's number of values. #}
    {% do constants.update(max_exact_buckets=50, quantile_buckets=4) %}
    {# A feature is informative at this z-score. It is high because hundreds of features may be tested. #}
    {% do constants.update(min_signal_z=4) %}
    {# The autocorrelation of feature distributions is near 0 for class codes, and near 1 for an order. #}
    {% do constants.update(min_autocorrelation=0.55, min_autocorrelation_if_smooth=0.3) %}
    {# A histogram is smooth at this autocorrelation of its log counts. Below this standard deviation of them it is flat. #}
    {% do constants.update(min_histogram_autocorrelation=0.65, min_histogram_deviation=0.3) %}

    {{ return(constants[name]) }}
{% endmacro %}
