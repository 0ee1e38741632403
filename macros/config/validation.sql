{% macro headroom_raise_setting_error(name, message) %}
    {#- Unlike raise_compiler_error, this one prints no macro call stack. #}
    {% do exceptions.raise_fail_fast_error('headroom_' ~ name ~ ': ' ~ message) %}
{% endmacro %}


{# Everything that can be checked without seeing the table. #}
{% macro headroom_check_settings(settings) %}
    {% set known = headroom_get_default_settings().keys() | list + ['database'] %}
    {% for key in invocation_args_dict.get('vars') or {} %}
        {% if (key | string).startswith('headroom_') and key[9:] not in known %}
            {% do headroom_raise_setting_error(key[9:], 'no such setting. Use one of: headroom_' ~ known | join(', headroom_') ~ '.') %}
        {% endif %}
    {% endfor %}

    {% if settings.records is not string or not settings.records %}
        {% do headroom_raise_setting_error('records', 'give one file, glob or relation, such as data.csv.') %}
    {% endif %}
    {% if settings.test_records is not none and (settings.test_records is not string or not settings.test_records) %}
        {% do headroom_raise_setting_error('test_records', 'give one file, glob or relation, such as test.csv.') %}
    {% elif settings.test_records is not none and settings.held_out is not none %}
        {% do headroom_raise_setting_error('test_records', 'it cannot be combined with headroom_held_out, since each defines the test set. Give one of them.') %}
    {% endif %}
    {% if settings.outcome is none %}
        {% do headroom_raise_setting_error('outcome', 'name the column that holds the class or number to predict.') %}
    {% endif %}
    {% for name in ['outcome', 'flag', 'id', 'count', 'held_out', 'group', 'time'] %}
        {% if settings[name] is mapping or headroom_is_list(settings[name]) %}
            {% do headroom_raise_setting_error(name, 'give one name, not ' ~ tojson(settings[name]) ~ '.') %}
        {% endif %}
    {% endfor %}
    {% if settings.name is not none and not modules.re.fullmatch('(?ai)(?!(work|(.*_)?store)$)\\w{1,40}', settings.name | string) %}
        {% do headroom_raise_setting_error('name', 'give up to 40 letters, digits or underscores, other than work or store, not "' ~ settings.name ~ '".') %}
    {% endif %}
    {% if headroom_is_list(settings.predictions) or settings.predictions == {} %}
        {% do headroom_raise_setting_error('predictions', 'give the column of predicted classes, or {class: column of its probability}.') %}
    {% endif %}
    {% set example_costs = '{false_negative: 500, false_positive: 40}' %}
    {% for name, example in {
        'read_options': '{sheet: Data}', 'target': '{accuracy: 0.9}', 'costs': example_costs, 'budgets': '{neighbour_pairs: 1000000}',
    }.items() %}
        {% if settings[name] is not mapping %}
            {% do headroom_raise_setting_error(name, 'give a mapping, such as ' ~ example ~ '.') %}
        {% endif %}
    {% endfor %}

    {% do headroom_check_related_settings(settings) %}
    {% do headroom_list_requested_groups(settings.candidates) %}
    {% do headroom_list_estimator_names(settings.estimators) %}
    {% set metrics = headroom_get_metrics() | selectattr('has_ceiling') | list %}
    {% do headroom_check_choices('target', settings.target, metrics | map(attribute='metric') | list) %}
    {% do headroom_check_choices('metric', [settings.metric] | reject('none'), metrics | map(attribute='metric') | list) %}
    {% do headroom_check_choices('budgets', settings.budgets, headroom_get_default_budgets()) %}
    {% for row in metrics if row.metric in settings.target %}
        {% do headroom_check_number('target', settings.target[row.metric], row.highest, 'a score', 0.9, allow_zero=true) %}
    {% endfor %}
    {% if settings.costs or settings.metric == 'cost' or 'cost' in settings.target %}
        {% if settings.costs | map('string') | sort != ['false_negative', 'false_positive'] %}
            {% do headroom_raise_setting_error('costs', 'give the cost of missing the flagged class and that of flagging another, such as ' ~ example_costs ~ '.') %}
        {% endif %}
        {% for name, cost in settings.costs.items() %}
            {% do headroom_check_number('costs', cost, none, 'a ' ~ name ~ ' cost', 40) %}
        {% endfor %}
    {% endif %}
    {% do headroom_check_number('flag_share', settings.flag_share, 1, 'a share of the records', 0.1) %}
    {% if settings.worth is not none %}
        {% set highest = metrics | selectattr('metric', 'eq', headroom_get_chosen_metric(settings)) | map(attribute='highest') | first | default(1) %}
        {% do headroom_check_number('worth', settings.worth, highest, 'a gain', 0.01) %}
    {% endif %}
    {% for budget in settings.budgets.values() %}
        {% do headroom_check_whole_number('budgets', budget, 1, 10 ** 15) %}
    {% endfor %}
    {% do headroom_check_whole_number('shuffles', settings.shuffles, 0, headroom_get_limit('shuffles')) %}
    {% do headroom_check_whole_number('seed', settings.seed, 0, 2 ** 31 - 1) %}
{% endmacro %}


{# DuckDB settings that change what a query returns, with the values that the models are written for. #}
{% macro headroom_check_duckdb_settings() %}
    {% set required = {
        'integer_division': 'false',
        'ieee_floating_point_ops': 'true',
        'default_order': 'ascending',
        'default_null_order': 'nulls_last',
        'default_collation': '',
        'calendar': 'gregorian',
    } %}
    {% for name, value in run_query('select lower(name), value from duckdb_settings() where lower(name) in ' ~ headroom_quote_array(required)) %}
        {% if (value or '') | lower != required[name] %}
            {% do exceptions.raise_fail_fast_error('The DuckDB setting ' ~ name ~ " is '" ~ value ~ "', which would change Headroom's results. "
                ~ "Build Headroom with a target whose profile leaves it at its default, '" ~ required[name] ~ "'.") %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro headroom_check_choices(name, given, choices) %}
    {% for choice in given if choice not in choices | list %}
        {% do headroom_raise_setting_error(name, '"' ~ choice ~ '" is unknown. Choose from: ' ~ choices | join(', ') ~ '.') %}
    {% endfor %}
{% endmacro %}


{% macro headroom_check_number(name, value, maximum, noun, example, allow_zero=false) %}
    {% if value is not number or value is boolean or not (0 <= value <= (maximum or 1e300)) or (value == 0 and not allow_zero) %}
        {% set span = ('from 0' if allow_zero else 'above 0' ~ (' and up' if maximum else '')) ~ (' to ' ~ maximum if maximum else ' up' if allow_zero else '') %}
        {% do headroom_raise_setting_error(name, 'give ' ~ noun ~ ' ' ~ span ~ ', such as ' ~ example ~ ', not ' ~ value ~ '.') %}
    {% endif %}
{% endmacro %}


{% macro headroom_check_whole_number(name, value, minimum, maximum) %}
    {% if value is not integer or not minimum <= value <= maximum %}
        {% do headroom_raise_setting_error(name, 'give a whole number from ' ~ minimum ~ ' to ' ~ maximum ~ ', not ' ~ tojson(value) ~ '.') %}
    {% endif %}
{% endmacro %}
