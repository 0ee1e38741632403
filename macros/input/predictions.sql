{# The column names in headroom_predictions. If it is not set, that is [none]. #}
{% macro headroom_list_prediction_names(predictions) %}
    {{ return(predictions.values() | list if predictions is mapping else [predictions]) }}
{% endmacro %}


{# Returns {id, class_spellings} for each entry of headroom_predictions, if that maps classes to probability columns. #}
{% macro headroom_list_probability_columns(columns, predictions) %}
    {% set prediction_columns = columns | selectattr('role', 'eq', 'predictions') | list %}
    {% set names = prediction_columns | map(attribute='name') | list %}
    {% set probability_columns = [] %}
    {% for class, name in (predictions if predictions is mapping else {}).items() %}
        {% if name is none %}
            {% do headroom_raise_setting_error('predictions', 'the class "' ~ class ~ '" has no column. Give {class: column of its probability}.') %}
        {% endif %}
        {% do probability_columns.append({
            'id': prediction_columns[names.index(headroom_find_columns(names, 'predictions', [name])[0])].id,
            'class_spellings': [class] if class is string else headroom_list_spellings(class),
        }) %}
    {% endfor %}
    {{ return(probability_columns) }}
{% endmacro %}


{# 0.85, 0,85 or 85%. A probability has no thousands separator, so a comma is its decimal mark. #}
{% macro headroom_parse_probability(text) -%}
    try_cast(translate({{ headroom_normalize_typography(text) }}, ',% ', '.') as double) / if({{ text }} like '%\%' escape '\', 100, 1)
{%- endmacro %}
