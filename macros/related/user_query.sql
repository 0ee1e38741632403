{# The text of related_queries.sql: a dbt model that adds one related table's derived columns to the records. #}
{% macro headroom_format_related_query(plan, records_location, related_location) -%}
{%- set fields = plan.own.key_fields + plan.own.value_fields + plan.related.key_fields + plan.fields + [plan.event_time] | select | list -%}
{%- for field in fields | selectattr('reading') | unique(attribute='name') -%}
-- Convert {{ headroom_escape_jinja(tojson(field.name)) }} first. Headroom read it as {{ field.reading }}, and this query only casts it.
{% endfor -%}
{%- if plan.is_converted -%}
-- First flatten the related table's structs, and convert its intervals to seconds, as Headroom did.
{% endif -%}
with input_records as not materialized (
    select * from {{ headroom_format_table_reference(records_location, 'records') }}
),

related_rows as not materialized (
    select * from {{ headroom_format_table_reference(related_location, plan.name) }}
),

{{ headroom_escape_jinja(headroom_format_derivation(plan, 'plain_sql', '*', 'input_records', 'related_rows')) }}
{% endmacro %}


{# How a user's model names the table at `location`. A frame of the Python call is the table frame_name. #}
{% macro headroom_format_table_reference(location, frame_name) %}
    {% set relation = headroom_get_referenced_relation(location) %}
    {#- One table can be both a model and a source. #}
    {% set nodes = graph.nodes.values() | list + graph.sources.values() | list %}
    {% for node in (nodes | reverse if 'source(' in location else nodes) if relation %}
        {% if [node.database, node.schema, node.alias or node.identifier] == [relation.database, relation.schema, relation.identifier] %}
            {% set function, parent = ('source', node.source_name) if node.resource_type == 'source' else ('ref', node.package_name) %}
            {{ return('{{ %s(%s, %s) }}' % (function, tojson(parent), tojson(node.name))) }}
        {% endif %}
    {% endfor %}
    {% set matches = headroom_find_relation(location) %}
    {% if matches %}
        {{ return(headroom_escape_jinja(matches)) }}
    {% endif %}
    {{ return(headroom_escape_jinja(headroom_quote_identifier(frame_name) if location.endswith('data frame') else headroom_quote_literal(location))) }}
{% endmacro %}


{# Returns `text` so that dbt renders it unchanged. #}
{% macro headroom_escape_jinja(text) %}
    {{ return(modules.re.sub('\\{(?=[{%#])', "{{ '{' }}", text)) }}
{% endmacro %}
