{# How much work each costly analysis may do before it samples. docs/settings.md has the units. #}
{% macro headroom_get_default_budgets() %}
    {{ return({
        'ceiling_terms': 12000000,
        'text_rows': 3000000,
        'neighbour_pairs': 600000000,
        'neighbour_rows': 300000,
        'subset_rows': 250000000,
        'leak_pair_rows': 6000000,
        'estimator_records': 40000,
        'curve_rows': 750000,
        'pattern_terms': 6000000,
        'candidate_rows': 100000,
        'ordered_rows': 1000000,
        'shuffle_records': 4000000,
        'spark_rows': 20000000,
    }) }}
{% endmacro %}


{% macro headroom_get_budget(name) %}
    {{ return(headroom_get_setting('budgets').get(name, headroom_get_default_budgets()[name])) }}
{% endmacro %}


{% macro headroom_get_limit(name) %}
    {{ return({
        'features': 500, 'classes': 100, 'few_classes': 20, 'numbered_classes': 50, 'numbered_class_records': 20, 'shuffles': 100000,
        'records': 10 ** 18,
    }[name]) }}
{% endmacro %}
