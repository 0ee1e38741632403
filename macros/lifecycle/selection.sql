{# What this dbt command builds. #}

{# dbt also renders hooks when it compiles or documents the project, and they must do nothing then. #}
{% macro headroom_is_building() %}
    {{ return(execute and flags.WHICH in ['build', 'run', 'retry']) }}
{% endmacro %}


{% macro headroom_list_model_ids() %}
    {% set model_ids = [] %}
    {% for node_id in graph.nodes if node_id.startswith('model.headroom.') %}{% do model_ids.append(node_id) %}{% endfor %}
    {{ return(model_ids) }}
{% endmacro %}


{% macro headroom_list_selected_model_ids() %}
    {{ return(headroom_list_model_ids() | select('in', selected_resources) | list if headroom_is_building() else []) }}
{% endmacro %}


{% macro headroom_is_full_build() %}
    {{ return(headroom_list_selected_model_ids() == headroom_list_model_ids()) }}
{% endmacro %}


{# Returns the nodes of the models with public access, by the name of their result table. #}
{% macro headroom_list_public_models() %}
    {% set public_models = {} %}
    {% for node_id in headroom_list_model_ids() %}
        {% set node = graph.nodes[node_id] %}
        {% do public_models.update({node.name.removeprefix('headroom_'): node} if node.access == 'public' else {}) %}
    {% endfor %}
    {{ return(public_models) }}
{% endmacro %}


{# The raw input lasts for one command, so a partial selection must include every model that holds or locates it. #}
{% macro headroom_check_selection() %}
    {% set work_database = headroom_get_work_relation('headroom_settings').database %}
    {% for node_id in headroom_list_selected_model_ids() if headroom_is_standalone() %}
        {% set node = graph.nodes[node_id] %}
        {% for parent_id in node.depends_on.nodes if parent_id in graph.nodes and parent_id not in selected_resources %}
            {% set parent = graph.nodes[parent_id] %}
            {% if [node.database, parent.database] | reject('eq', work_database) | list and (parent.name != 'headroom_texts' or headroom_has_stored_text_column()) %}
                {% do exceptions.raise_fail_fast_error(node.name ~ ' reads ' ~ parent.name
                    ~ ', and raw input is not kept between builds. Add staging to --select.') %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# Whether the last build read a column as text or as an embedding. If not, no model reads the rows of headroom_texts. #}
{% macro headroom_has_stored_text_column() %}
    {% set columns = headroom_get_work_relation('headroom_columns') %}
    {{ return(load_relation(columns) is not none and run_query('from ' ~ columns ~ ' where has_words or is_unstructured') | length > 0) }}
{% endmacro %}
