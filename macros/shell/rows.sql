{% macro headroom_define_rows_of_cell(name, is_number) %}
    {% set query %}
        with fields as (
            select {{ headroom_normalize_text('feature') }} as normalized_name, feature, spellings
            from {{ headroom_get_store_relation('features') }} as features
            cross join (
                select coalesce(
                    any_value(codes),
                    error('There is no cell ' || coalesce(requested_cell_id::varchar, 'null') || '. Take a cell_id from cells.')
                ) as codes
                from {{ headroom_get_store_relation('cell_keys') }}
                where cell_id = requested_cell_id
            )
            inner join {{ headroom_get_store_relation('spellings') }} as raw_values
                on raw_values.feature_id = features.feature_id
                and raw_values.code = {{ headroom_extract_bits('codes[code_word]', 'code_shift', 'code_bits') }}
        ),

        source as not materialized (
            from query({{ headroom_build_raw_rows_query('original') }})
        ),

        header as (
            select list_value(unpack(alias(columns(*)))) as column_names from source limit 1
        ),

        field_conditions as (
            select list({
                'column_index': coalesce(
                    list_position(column_names, feature),
                    list_position(
                        list_transform(column_names, lambda column_name: {{ headroom_normalize_text('column_name') }}), normalized_name
                    ),
                    error('The table has no column "' || feature || '". Give the table that these results were built from.')
                ),
                'spellings': spellings
            }) as conditions
            from fields
            cross join header
        ),

        matching_rows as materialized (
            select source.* exclude (headroom_texts)
            from source
            cross join (select conditions as headroom_conditions from field_conditions)
            where list_bool_and(list_transform(
                headroom_conditions, lambda field: list_contains(field['spellings'], headroom_texts[field['column_index']]) is not false
            ))
        )

        select matching_rows.*
        from (
            select 1 from matching_rows
            having count(*) > 0 or error(
                'No row there has the values of cell ' || requested_cell_id || ', spelled as Headroom read them. '
                || 'Give the table or file that these results were built from. A view over a text file needs all_varchar = true.'
            )
        )
        left join matching_rows on true
    {% endset %}
    {{ headroom_define_table_macro(name, 'original, requested_cell_id', "
        The rows of a table, view or file that fall in a cell, with all their columns, as in
        rows_of_cell('orders', 17). Free text and embeddings are not stored, so they are not compared.", query) }}
{% endmacro %}


{# An SQL expression for the text of a query that reads the table or file `name`, with each row's raw strings in `headroom_texts`.
   A text file is read twice, since type detection turns "yes" into true and 1.50 into 1.5. #}
{% macro headroom_build_raw_rows_query(name) -%}
    {%- set texts = "list_value(unpack(coalesce(columns(*)::varchar, ''))) as headroom_texts" -%}
    {%- set compressed = '(\\.(gz|zst))?$' -%}
    replace(case
        when regexp_matches({{ name }}, '(?i)\.(csv|tsv|txt){{ compressed }}') then {{ headroom_quote_literal(
            'from read_csv($name, sample_size = -1) positional join (select ' ~ texts ~ ' from read_csv($name, all_varchar = true))'
        ) }}
        when regexp_matches({{ name }}, '(?i)\.(parquet|jsonl?|ndjson){{ compressed }}')
            then {{ headroom_quote_literal('select *, ' ~ texts ~ ' from $name') }}
        else {{ headroom_quote_literal('select *, ' ~ texts ~ ' from query_table($name)') }}
    end, '$name', '''' || replace({{ name }}, '''', '''''') || '''')
{%- endmacro %}
