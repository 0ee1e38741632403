{% macro headroom_get_default_settings() %}
    {{ return({
        'records': none,
        'outcome': none,
        'test_records': none,
        'read_options': {},
        'features': [],
        'exclude': [],
        'categorical': [],
        'text': [],
        'candidates': [],
        'segments': [],
        'related': {},
        'checked': [],
        'flag': none,
        'id': none,
        'count': none,
        'held_out': none,
        'group': none,
        'time': none,
        'predictions': none,
        'target': {},
        'metric': none,
        'costs': {},
        'worth': none,
        'flag_share': 0.1,
        'estimators': headroom.headroom_get_learners() | map(attribute='learner') | list,
        'shuffles': 999,
        'seed': 0,
        'budgets': {},
        'name': none,
    }) }}
{% endmacro %}


{% macro headroom_get_setting(name) %}
    {{ return(headroom.headroom_get_var(name, headroom.headroom_get_default_settings()[name])) }}
{% endmacro %}


{% macro headroom_get_var(name, default) %}
    {#- var() would render a column name that holds braces; --vars can be read unrendered. #}
    {% set command_vars = invocation_args_dict.get('vars') or {} %}
    {% set key = 'headroom_' ~ name %}
    {% set value = command_vars[key] if key in command_vars else var(key, none) %}
    {% if value is none %}
        {{ return(default) }}
    {% elif headroom.headroom_is_list(default) and not headroom.headroom_is_list(value) %}
        {{ return([value]) }}
    {% endif %}
    {{ return(value) }}
{% endmacro %}


{% macro headroom_get_all_settings() %}
    {% set settings = {} %}
    {% for name, default in headroom_get_default_settings().items() %}
        {% do settings.update({name: headroom_get_var(name, default)}) %}
    {% endfor %}
    {% do settings.update(metric=headroom_resolve_metric_name(settings.metric)) %}
    {% if settings.target is mapping %}
        {% set target = {} %}
        {% for name, score in settings.target.items() %}{% do target.update({headroom_resolve_metric_name(name): score}) %}{% endfor %}
        {% do settings.update(target=target) %}
    {% endif %}
    {% if settings.records is none and headroom_is_standalone() %}
        {% do settings.update({
            'records': (invocation_args_dict.get('project_dir') or '.') ~ '/seeds/french_crashes.parquet',
            'outcome': settings.outcome or 'severity',
            'source': 'French injury crashes 2014-2017 (the example)',
        }) %}
    {% endif %}
    {{ return(settings) }}
{% endmacro %}


{# Whether a column may mark held-out records. headroom_test_records makes such a column only if it has outcomes, which is
   not known at compile time: SQL that is compiled under this condition must read headroom_settings.has_held_out. #}
{% macro headroom_can_have_held_out() %}
    {{ return(headroom_get_setting('held_out') is not none or headroom_get_setting('test_records') is not none) }}
{% endmacro %}


{% macro headroom_is_standalone() %}
    {{ return(target.profile_name == 'headroom_standalone') }}
{% endmacro %}


{% macro headroom_is_list(value) %}
    {{ return(value is sequence and value is not string and value is not mapping) }}
{% endmacro %}


{# Returns each var that was given, by its full name. `make docs` compiles with those of the last build. #}
{% macro headroom_get_given_vars() %}
    {% set given_vars = {} %}
    {% for name in headroom_get_default_settings() if headroom_get_var(name, none) is not none %}
        {% do given_vars.update({'headroom_' ~ name: headroom_get_var(name, none)}) %}
    {% endfor %}
    {{ return(given_vars) }}
{% endmacro %}
