{# headroom_checked, spelled as findings spell their kinds and columns. #}
{% macro headroom_resolve_checked_names(columns, settings) %}
    {#- A column stays checked, to no effect, once it is excluded. #}
    {% set names = headroom_get_checkable_kinds() + columns + settings.exclude | map('string') | list %}
    {% for name in settings.checked if not headroom_list_spellings(name) | select('in', names | map('trim') | map('lower') | list) | list %}
        {% do headroom_raise_setting_error('checked', '"' ~ name ~ '" is neither a column in use nor a kind of finding. The kinds are: '
            ~ headroom_get_checkable_kinds() | join(', ') ~ '.') %}
    {% endfor %}
    {{ return(headroom_find_columns(names, 'checked', settings.checked)) }}
{% endmacro %}
