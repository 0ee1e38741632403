{# The columns in use, as {id, position, name, role, is_feature, is_requested, is_categorical, is_declared_text, is_segment}.
   Ids follow the names' order, so that the order of the file's columns changes nothing. A column that only
   headroom_segments uses comes last, so that it changes no other id. #}
{% macro headroom_assign_roles(names, settings) %}
    {% set roles = {} %}
    {% set names_by_role = {'predictions': headroom_list_prediction_names(settings.predictions), 'candidates': headroom_list_candidate_names(settings.candidates)} %}
    {% for role in ['outcome', 'count', 'held_out', 'group', 'time', 'predictions', 'candidates'] %}
        {% for name in headroom_find_columns(names, role, names_by_role.get(role, [settings[role]])) if not (role == 'candidates' and roles.get(name) == role) %}
            {% if name in roles %}
                {% do headroom_raise_setting_error(role, '"' ~ name ~ '" is already used for headroom_' ~ roles[name] ~ '. Name another column.') %}
            {% endif %}
            {% do roles.update({name: role}) %}
        {% endfor %}
    {% endfor %}

    {% set requested_features = headroom_find_columns(names, 'features', settings.features) %}
    {% set id_names = headroom_find_columns(names, 'id', [settings.id]) %}
    {#- The key of a forecast is often its time or its entity. #}
    {% for name in id_names if name in requested_features or roles.get(name, 'time') not in ['time', 'group'] %}
        {% do headroom_raise_setting_error('id', '"' ~ name ~ '" is already used for headroom_' ~ roles.get(name, 'features') ~ '. Name another column.') %}
    {% endfor %}
    {% set excluded = headroom_find_columns(names, 'exclude', settings.exclude) + id_names %}
    {% set categorical = headroom_find_columns(names, 'categorical', settings.categorical) %}
    {% set declared_text = headroom_find_columns(names, 'text', settings.text) %}
    {% for name in declared_text if roles.get(name, 'candidates') != 'candidates' %}
        {% do headroom_raise_setting_error('text', '"' ~ name ~ '" is used for headroom_' ~ roles[name] ~ '. Only a feature or a candidate can be text.') %}
    {% endfor %}
    {% for name in requested_features if roles.get(name, 'time') != 'time' %}
        {% do headroom_raise_setting_error('features', '"' ~ name ~ '" is used for headroom_' ~ roles[name] ~ ', so it cannot be a feature. Take it off the list.') %}
    {% endfor %}
    {% set segments = headroom_find_columns(names, 'segments', settings.segments) %}
    {% for name in segments %}
        {% set role = roles.get(name, 'id' if name in id_names else none) %}
        {% if role in ['outcome', 'count', 'group', 'predictions', 'id'] %}
            {% do headroom_raise_setting_error('segments', '"' ~ name ~ '" is already used for headroom_' ~ role ~ '. Name another column.') %}
        {% endif %}
    {% endfor %}

    {% set feature_names = (requested_features or names | reject('in', roles)) | reject('in', excluded) | list %}
    {% set used_names = feature_names + roles | list %}
    {% set columns = [] %}
    {% for name in names | select('in', used_names) | sort + names | select('in', segments) | reject('in', used_names) | sort %}
        {% do columns.append({
            'id': loop.index,
            'position': names.index(name) + 1,
            'name': name,
            'role': roles.get(name, 'feature' if name in feature_names else 'segments'),
            'is_feature': name in feature_names,
            'is_requested': name in requested_features,
            'is_categorical': name in categorical or name in declared_text,
            'is_declared_text': name in declared_text,
            'is_segment': name in segments,
        }) %}
    {% endfor %}

    {% set features = columns | selectattr('is_feature') | list | length %}
    {% if not 1 <= features <= headroom_get_limit('features') %}
        {% do headroom_raise_setting_error('features', 'the settings leave ' ~ features ~ ' features, and Headroom takes 1 to '
            ~ headroom_get_limit('features') ~ '. Change headroom_features or headroom_exclude.') %}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}


{# The table's own spelling of each requested name. In a list of columns, a struct's name stands for all its fields. #}
{% macro headroom_find_columns(names, setting, requested_names) %}
    {% set column_names = [] %}
    {% for name in requested_names if name is not none %}
        {% set matches = [name] if name in names else headroom_find_columns_by_name(name, names, headroom_is_list(headroom_get_default_settings()[setting])) %}
        {% if not matches %}
            {% do headroom_raise_setting_error(setting, 'there is no column "' ~ name ~ '". The columns are: ' ~ headroom_format_names(names) ~ '.') %}
        {% endif %}
        {% do column_names.extend(matches) %}
    {% endfor %}
    {{ return(column_names) }}
{% endmacro %}


{% macro headroom_format_names(names) %}
    {{ return(names[:60] | join(', ') ~ (' and ' ~ (names | length - 60) ~ ' more' if names | length > 60 else '')) }}
{% endmacro %}


{% macro headroom_find_columns_by_name(name, names, match_struct_fields) %}
    {% set requested_names = headroom_normalize_names(headroom_list_spellings(name)) %}
    {% set fields = [] %}
    {% for key, column in zip(headroom_normalize_names(names), names) %}
        {% if key in requested_names %}
            {{ return([column]) }}
        {% elif match_struct_fields and key.startswith(requested_names[0] ~ '.') %}
            {% do fields.append(column) %}
        {% endif %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}


{# Names match regardless of case, outer spaces and Unicode normalization form. Only DuckDB can normalize Unicode. #}
{% macro headroom_normalize_names(names) %}
    {% if target.type == 'duckdb' and not (names | join).isascii() %}
        {% set names = run_query('select nfc_normalize(unnest(' ~ headroom_quote_array(names) ~ '))').columns[0].values() %}
    {% endif %}
    {{ return(names | map('trim') | map('lower') | list) }}
{% endmacro %}


{# What the user may have typed, in lower case: YAML reads a bare yes or on as true. #}
{% macro headroom_list_spellings(value) %}
    {% if value is boolean %}
        {{ return(['true', 'yes', 'on'] if value else ['false', 'no', 'off']) }}
    {% endif %}
    {{ return([value | string | trim | lower]) }}
{% endmacro %}


{% macro headroom_get_column_by_role(input, role) %}
    {{ return(input.columns | selectattr('role', 'eq', role) | first | default(none)) }}
{% endmacro %}
