{# One row for each learner of src/headroom/estimators/learners.py. The reference model is the ensemble of those marked
   `is_in_ensemble`, a faster ensemble evaluates candidate columns and periods, and estimator_scores lists those
   marked `is_compared`. #}
{% macro headroom_get_learners() %}
    {{ return([
        {'learner': 'logistic_regression', 'is_in_ensemble': true, 'is_in_fast_ensemble': true, 'is_compared': true},
        {'learner': 'decision_tree', 'is_in_ensemble': false, 'is_in_fast_ensemble': false, 'is_compared': true},
        {'learner': 'random_forest', 'is_in_ensemble': false, 'is_in_fast_ensemble': false, 'is_compared': true},
        {'learner': 'xgboost', 'is_in_ensemble': true, 'is_in_fast_ensemble': true, 'is_compared': true},
        {'learner': 'neural_network', 'is_in_ensemble': true, 'is_in_fast_ensemble': false, 'is_compared': true},
        {'learner': 'extra_trees', 'is_in_ensemble': true, 'is_in_fast_ensemble': false, 'is_compared': false},
        {'learner': 'nearest_neighbours', 'is_in_ensemble': true, 'is_in_fast_ensemble': false, 'is_compared': false},
    ]) }}
{% endmacro %}


{# SQL: the published name of `learner`, which differs for some learners where `is_number` is true. #}
{% macro headroom_format_learner_name(learner, is_number) -%}
    case
        when not ({{ is_number }}) then {{ learner }}
        when {{ learner }} = 'logistic_regression' then 'linear_regression'
        when {{ learner }} = 'majority_baseline' then 'mean_baseline'
        when {{ learner }} = 'majority_class' then 'overall_mean'
        when {{ learner }} = 'cell_majority' then 'cell_mean'
        else {{ learner }}
    end
{%- endmacro %}


{# Returns the user's own estimators among the setting `estimators`, as {name: path of a pickle, or none}. Each is given as
   package.module:Class, or by the Python call as {name, pickle}. A colon in its name tells it from Headroom's learners. #}
{% macro headroom_get_custom_estimators(estimators) %}
    {% set pickle_paths = {} %}
    {% for item in estimators %}
        {% if item is mapping and item.keys() | sort == ['name', 'pickle'] and ':' in item.name | string %}
            {% do pickle_paths.update({item.name: item.pickle}) %}
        {% elif item is string and modules.re.fullmatch('[\\w.]+:[\\w.]+', item) %}
            {% do pickle_paths.update({item: none}) %}
        {% endif %}
    {% endfor %}
    {{ return(pickle_paths) }}
{% endmacro %}


{# Returns the name of each learner in the setting `estimators`, once. Raises an error for any other item. #}
{% macro headroom_list_estimator_names(estimators) %}
    {% set learners, names = headroom_get_default_settings().estimators, [] %}
    {% for item in estimators %}
        {% set name = headroom_get_custom_estimators([item]) | first | default(none) %}
        {% if name is none %}
            {% do headroom_check_choices('estimators', [item], learners + ['linear_regression', 'package.module:Class']) %}
        {% endif %}
        {% do names.append(name or item | replace('linear_', 'logistic_')) %}
    {% endfor %}
    {{ return(names | unique(case_sensitive=true) | list) }}
{% endmacro %}
