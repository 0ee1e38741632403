{# A number outcome is carried as outcome_number, its z-score. So sums of squares lose no precision, and one set of
   constants serves every unit. For classes, outcome_number is null. #}

{# Converts a standard deviation, or with is_level an outcome, back to the outcome's units.
   The row needs the columns of headroom_outcome_scale. #}
{% macro headroom_convert_to_outcome_units(value, is_level=false) -%}
    {{ headroom_round_deterministic(('outcome_mean + ' if is_level else '') ~ 'outcome_spread * (' ~ value ~ ')', 'outcome_spread') }}
{%- endmacro %}


{# The mean outcome of the training records, which is the baseline of held-out scores: an aggregate over headroom_counts. #}
{% macro headroom_compute_training_mean() -%}
    {{ headroom_round_deterministic(headroom_compute_ratio('sum(training_records * outcome_number)', 'sum(training_records)')) }}
{%- endmacro %}


{# How much the squared error of a group's validation records falls if the prediction is the group's training mean, shrunk by
   prior_records, instead of the overall one. Both totals are sums of deviations from the overall training mean. #}
{% macro headroom_compute_error_reduction(validation_records) -%}
    {%- set prediction = '(training_total / (training_records + ' ~ headroom_get_counting_constant('prior_records') ~ '))' -%}
    {{ prediction }}
        * (2 * validation_total - {{ validation_records }} * {{ prediction }})
{%- endmacro %}


{# The sum of squared deviations from the mean; 0 if it is within rounding error of 0. #}
{% macro headroom_compute_centred_sum_of_squares(squares, total, records) -%}
    {%- set difference = '(' ~ squares ~ ' - ' ~ total ~ ' * ' ~ total ~ ' / ' ~ records ~ ')' -%}
    {{ difference }}
        * ({{ difference }} > 1e-13 * {{ squares }})::integer
{%- endmacro %}
