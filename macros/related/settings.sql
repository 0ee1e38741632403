{# The setting headroom_related, and its constants. #}

{% macro headroom_get_related_constant(name) %}
    {% set constants = {} %}
    {# Each is a column to encode and to fit. An event table gives ten for each of its number columns. #}
    {% do constants.update(max_derived_columns=320) %}
    {# The short and the long window, each as (label, seconds). The longest pair that fits twice into the history is used. #}
    {% do constants.update(date_windows=[
        [('1min', 60), ('1h', 3600)], [('1h', 3600), ('1d', 86400)], [('1d', 86400), ('7d', 604800)],
        [('7d', 604800), ('30d', 2592000)], [('7d', 604800), ('90d', 7776000)], [('30d', 2592000), ('365d', 31536000)],
    ], min_windows_in_history=2) %}
    {# For a time that is a number, the long window is a power of two, and this many times the short one. #}
    {% do constants.update(number_window_ratio=8) %}
    {# An integer column is an identifier if it is nearly unique, and is a dense sequence or has nine digits or more. #}
    {% do constants.update(min_identifier_values=20, min_unique_share=0.875, max_identifier_range_factor=3, min_long_identifier=10 ** 8) %}
    {{ return(constants[name]) }}
{% endmacro %}


{% macro headroom_raise_related_error(name, message) %}
    {% do headroom_raise_setting_error('related', 'for "' ~ name ~ '", ' ~ message) %}
{% endmacro %}


{# Validates the setting `related`, and returns {name, records, own_keys, related_keys, time, columns, read_options} for each table. #}
{% macro headroom_list_related_tables(related) %}
    {% set example = '{records: weather.parquet, key: airport, time: observed_at}' %}
    {% set known = ['records', 'key', 'time', 'columns', 'read_options'] %}
    {% if related is not mapping %}
        {% do headroom_raise_setting_error('related', 'give a mapping, such as {weather: ' ~ example ~ '}.') %}
    {% endif %}
    {% set tables = [] %}
    {% for name, table in related.items() %}
        {% if table is not mapping or table.get('records') is not string or not table.records or table.get('key') in [none, '', [], {}] %}
            {% do headroom_raise_related_error(name, 'give `records` and `key`, as in ' ~ example ~ '.') %}
        {% endif %}
        {% for option in table if option not in known %}
            {% do headroom_raise_related_error(name, '"' ~ option ~ '" is unknown. Choose from: ' ~ known | join(', ') ~ '.') %}
        {% endfor %}
        {% set own_keys = table.key | list if table.key is iterable and table.key is not string else [table.key] %}
        {% set related_keys = table.key.values() | list if table.key is mapping else own_keys %}
        {% set columns = table.get('columns') or [] %}
        {% set columns = columns if headroom_is_list(columns) else [columns] %}
        {% if none in own_keys + related_keys or (own_keys + related_keys + columns + [table.get('time')]) | select('iterable') | reject('string') | list %}
            {% do headroom_raise_related_error(name, '`key` is a name, a list or {own column: its column}, `time` is a name, and `columns` is a list.') %}
        {% elif table.get('read_options', {}) is not mapping %}
            {% do headroom_raise_related_error(name, '`read_options` is a mapping, such as {sheet: Data}.') %}
        {% endif %}
        {% do tables.append({
            'name': name | string, 'records': table.records, 'own_keys': own_keys, 'related_keys': related_keys,
            'time': table.get('time'), 'columns': columns, 'read_options': table.get('read_options', {}),
        }) %}
    {% endfor %}
    {{ return(tables | sort(attribute='name', case_sensitive=true)) }}
{% endmacro %}


{% macro headroom_check_related_settings(settings) %}
    {% for table in headroom_list_related_tables(settings.related) if table.time is not none and settings.time is none %}
        {% do headroom_raise_setting_error('time', 'the related table "' ~ table.name ~ '" has a `time`, and only events before a record count. '
            ~ "Name the records' own time column.") %}
    {% endfor %}
{% endmacro %}


{# The location of each related table. This runs while dbt parses, so it leaves an invalid setting to the validation. #}
{% macro headroom_list_related_locations() %}
    {% set related = headroom_get_setting('related') %}
    {{ return(related.values() | select('mapping') | map(attribute='records') | select('string') | list if related is mapping else []) }}
{% endmacro %}


{# The columns of the records, among `names`, that any related table is joined on. #}
{% macro headroom_find_related_keys(names) %}
    {% set keys = headroom_list_related_tables(headroom_get_setting('related')) | map(attribute='own_keys') | sum(start=[]) %}
    {{ return(headroom_find_columns(names, 'related', keys)) }}
{% endmacro %}
