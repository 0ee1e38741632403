{# The shell's table macros, by name. Each value is a dbt macro that takes (name, is_number) and returns the SQL
   that defines the table macro. #}
{% macro headroom_get_shell_macros() %}
    {{ return({
        'subset_scores': headroom_define_subset_scores,
        'outcomes_where': headroom_define_outcomes_where,
        'rows_of_cell': headroom_define_rows_of_cell,
        'flagging_for_budget': headroom_define_flagging_for_budget,
        'flagging_for_cost': headroom_define_flagging_for_cost,
        'flagged_cells': headroom_define_flagged_cells,
    }) }}
{% endmacro %}


{# Runs inside the publishing transaction. A user's macro of the same name is not replaced. #}
{% macro headroom_publish_shell_macros() %}
    {% set schema = headroom_get_result_relation('run') %}
    {% set user_macro_names = run_query(
        'select lower(function_name) from duckdb_functions() where not internal'
        ~ ' and database_name = ' ~ headroom_quote_literal(schema.database)
        ~ ' and lower(schema_name) = lower(' ~ headroom_quote_literal(schema.schema) ~ ')'
        ~ " and not ends_with(coalesce(comment, ''), '" ~ headroom_get_signature() ~ "')"
    ).columns[0].values() %}

    {% set is_number = run_query('select is_number from ' ~ headroom_get_work_relation('headroom_settings'))[0][0] %}
    {% for name, define in headroom_get_shell_macros().items() %}
        {% if name in user_macro_names %}
            {% do print('Headroom left out its macro ' ~ name ~ ': the database has one of that name.') %}
        {% else %}
            {{ define(headroom_get_result_relation(name), is_number) }}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro headroom_define_table_macro(name, parameters, description, query) %}
    create or replace macro {{ name }}({{ parameters }}) as table {{ query }};
    comment on macro table {{ name }} is {{ headroom_quote_literal(description.split() | join(' ') ~ ' ' ~ headroom_get_signature()) }};
{% endmacro %}


{# Joins each row of `requested` to the feature that its column `name` refers to, exactly or else ignoring case. #}
{% macro headroom_select_features_by_name(requested) %}
    select requested.*, features.*
    from {{ requested }} as requested
    inner join {{ headroom_get_store_relation('features') }} as features on features.feature_id = (
        select coalesce(
            min(feature_id) filter (where feature = requested.name),
            min(feature_id) filter (where {{ headroom_normalize_text('feature') }} = {{ headroom_normalize_text('requested.name') }}),
            error('There is no feature ' || {{ headroom_format_quoted('requested.name') }} || '. The features are: '
                || {{ headroom_format_truncated_list('list(feature order by feature_id)', 60) }} || '.')
        )
        from {{ headroom_get_store_relation('features') }}
    )
{% endmacro %}


{# A published table, by a name that still works when the file is renamed. #}
{% macro headroom_get_published_relation(name) %}
    {{ return(headroom_get_result_relation(name).include(database=false)) }}
{% endmacro %}
