{# A +materialized directly under `models:` in the user's project overrides every package's own. #}
{% macro headroom_check_materializations() %}
    {% set kind = graph.nodes['model.headroom.headroom_settings'].config.materialized %}
    {% if kind not in ['headroom_table', 'table'] %}
        {% do exceptions.raise_fail_fast_error("Headroom's models must be tables, but dbt_project.yml sets +materialized: " ~ kind
            ~ " for them. Move that line under your own project's name.") %}
    {% endif %}
{% endmacro %}
