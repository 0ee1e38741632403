{# The kinds of column and their traits. headroom_columns and headroom_features expose the traits, so other models test
   a trait and never a kind's name. #}
{% macro headroom_select_column_kinds() -%}
    select * from (values
        ('category', false, false, false, false, null),
        ('number', true, true, false, false, null),
        ('date', true, false, true, false, 'days'),
        ('time', true, false, false, false, 'seconds'),
        ('text', false, false, false, true, null),
        ('embedding', false, false, false, true, null)
    ) as column_kinds (kind, is_ordered, is_numeric, is_date, is_unstructured, outcome_unit)
{%- endmacro %}
