{# A project's naming rule also renames the models of its packages. #}
{% macro generate_alias_name(custom_alias_name=none, node=none) -%}
    {{ 'pkg_' if node.package_name != 'shop' }}{{ custom_alias_name or node.name }}
{%- endmacro %}
