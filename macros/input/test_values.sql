{# The values of the test rows that have no outcome. headroom_test_rows matches them to the records' values. #}

{# One row for each unlabelled test row and each of `columns`. #}
{% macro headroom_select_test_spellings(input, columns) -%}
    select
        row_number,
        unnest({{ columns | map(attribute='id') | list }}) as column_id,
        unnest([{% for column in columns %}coalesce(p{{ column.position }}::varchar, ''){{ ', ' if not loop.last }}{% endfor %}]) as spelling
    from {{ input.unlabelled_sql }}
{%- endmacro %}


{# The records' spellings and the test rows' new ones, as headroom_parse_locale_values takes them. The records' spellings are
   the evidence for an ambiguous format. The arguments are relations. #}
{% macro headroom_combine_spellings(test_spellings, raw_values, columns) -%}
    with new_spellings as (
        select *, {{ headroom_normalize_text('spelling') }} as normalized_text, true as is_new
        from (select column_id, spelling, count(*) as records from {{ test_spellings }} group by all)
        anti join {{ raw_values }} using (column_id, spelling)
    ),

    spellings as (
        select * from ({{ headroom_add_parsed_value('new_spellings', 'normalized_text') }})
        union all by name
        select column_id, spelling, records, normalized_text, plain_kind, plain_number, false as is_new from {{ raw_values }}
    )

    select
        spellings.*,
        kind,
        false as is_regression_target,
        is_ordered and role <> 'group' as is_parsed,
        not {{ headroom_is_placeholder('normalized_text') }} and {{ headroom_parse_infinity('normalized_text') }} is null as is_kind_evidence,
        case
            when is_parsed and is_kind_evidence
                and (reading is not null or bool_or(is_new and is_kind_evidence and plain_kind is null) over (partition by column_id))
                then {{ headroom_normalize_typography('normalized_text') }}
        end as locale_text
    from spellings
    inner join {{ columns }} using (column_id)
    where is_feature or role in ('time', 'group')
{%- endmacro %}


{# Returns the first of `types` that holds each value of the column `text` of `relation` unchanged, else varchar. #}
{% macro headroom_infer_lossless_type(relation, text, types) %}
    {% for type in types if headroom_is_building() %}
        {% set is_lossless = 'try_cast(' ~ text ~ ' as ' ~ type ~ ')::varchar is not distinct from ' ~ text %}
        {% if run_query('select bool_and(' ~ is_lossless ~ ') from ' ~ relation)[0][0] %}
            {{ return(type) }}
        {% endif %}
    {% endfor %}
    {{ return('varchar') }}
{% endmacro %}


{# The `id` of an unlabelled test row. A text file's keys become integers, unless that changes one such as 007. #}
{% macro headroom_select_test_id(input) %}
    {% if not input.id_column %}
        {{ return('row_number') }}
    {% endif %}
    {% set id = 'p' ~ input.id_column.position %}
    {{ return(id ~ '::' ~ headroom_infer_lossless_type(input.unlabelled_sql, id, ['bigint']) if input.is_test_text else id) }}
{% endmacro %}


{# The SQL type of a prediction, in which it compares equal to the user's own outcomes. #}
{% macro headroom_infer_outcome_type(input, value_codes) %}
    {% set labels = '(select value from ' ~ value_codes ~ ' where column_id = ' ~ headroom_get_column_by_role(input, 'outcome').id ~ ')' %}
    {{ return('double' if input.is_number else headroom_infer_lossless_type(labels, 'value', ['bigint', 'boolean'])) }}
{% endmacro %}
