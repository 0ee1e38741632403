{# The tuned constants of the residual scan, each with its reason. docs/patterns.md states the method. #}
{% macro headroom_get_pattern_constant(name) %}
    {% set constants = {} %}

    {# Quantile bins for each side of a pair. They are powers of two, so a coarser bin is a finer one without its last bits. #}
    {% do constants.update(bin_counts=[8, 16, 32, 64, 128]) %}
    {# The probability of reporting any pattern in a table that has none, by Bonferroni's correction. #}
    {% do constants.update(false_discovery_probability=0.02) %}
    {# A smaller share of the squared error is not worth a second round of fits. #}
    {% do constants.update(min_gain=0.005, max_patterns=5) %}
    {# A group of n records has the weight 1 / (n + 10). Small groups then count by their pairs, which is the most powerful
       test, and large ones by their records, so that none dominates. #}
    {% do constants.update(group_weight_offset=10) %}
    {# The estimate of a fine grid is noisy, so it bounds a proven pattern's gain only if it is significant itself. #}
    {% do constants.update(min_grid_z=3) %}
    {# A fine pattern as a feature makes the learning curve accelerate. That leaves the ceiling bounded if the pattern
       accounts for this share of what the curve forecasts. #}
    {% do constants.update(min_explained_curve_share=0.5) %}
    {# Exact values are tested only if they average this many rows. #}
    {% do constants.update(min_rows_per_value=4) %}
    {# A derived key is tested only if the feature's range spans this many of its cycles. Otherwise it is a binning. #}
    {% do constants.update(min_key_cycles=3) %}
    {# More classes are pooled into this many sets, since each set repeats the scan. #}
    {% do constants.update(max_class_sets=4) %}
    {# The tests are as many as the budget allows on this many rows. A larger table is sampled, and a smaller one costs less,
       as its fits do. A fine grid needs about 5,000 rows. #}
    {% do constants.update(min_scanned_rows=12000) %}
    {# A number has about this many tests of its own: itself and its derived keys. #}
    {% do constants.update(tests_per_feature=4) %}

    {{ return(constants[name]) }}
{% endmacro %}


{# The keys that the scan derives from one feature. `formula` is SQL on `number`, which is in seconds for a date. It gives a whole
   number from 0 and repeats every `cycle`. `source` says which features have the key, and `label` names it in the summary. #}
{% macro headroom_get_derived_keys() %}
    {{ return([
        {'derived_key': 'last_digit', 'label': 'the last digit of', 'source': 'number', 'cycle': 10,
            'formula': 'floor(abs(number)) % 10'},
        {'derived_key': 'last_two_digits', 'label': 'the last two digits of', 'source': 'number', 'cycle': 100,
            'formula': 'floor(abs(number)) % 100'},
        {'derived_key': 'trailing_zeros', 'label': 'the number of trailing zeros of', 'source': 'number', 'cycle': 100,
            'formula': 'len(list_filter([1, 10, 100, 1000], lambda unit: number % unit = 0))'},
        {'derived_key': 'cents', 'label': 'the cents of', 'source': 'fraction', 'cycle': 1,
            'formula': 'round(abs(number) % 1 * 100) % 100'},
        {'derived_key': 'day_of_month', 'label': 'the day of the month of', 'source': 'date', 'cycle': 31 * 86400,
            'formula': 'day(make_date(floor(number / 86400)::integer))'},
    ]) }}
{% endmacro %}
