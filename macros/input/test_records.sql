{# Reading headroom_test_records. Its rows with an outcome are appended to the records under a held-out mark. Those
   without one stay apart, so that they change no figure; headroom_test_rows encodes them. #}

{# Returns the input of `table` and the test records. `file_columns` are the records' names before structs are flattened. #}
{% macro headroom_add_test_records(table, file_columns, settings, source_name) %}
    {% set test_table = headroom_open_table(settings, 'test_records', file_columns) %}
    {% set test_table = headroom_convert_intervals(headroom_flatten_structs(test_table)) %}
    {% set table = headroom_add_test_only_columns(table, test_table.columns, settings) %}
    {% set input = headroom_describe_checked_input(table, settings, source_name) %}
    {% set alignment = headroom_align_test_table(input, table.columns, test_table) %}

    {% set outcome = headroom_get_column_by_role(input, 'outcome') %}
    {% set has_outcome = headroom_has_outcome(dict(input, is_text=input.is_text or test_table.is_text), 'p' ~ outcome.position) %}
    {% set row_count, labelled_count = run_query('select count(*), count_if(' ~ has_outcome ~ ') from ' ~ alignment.sql)[0] %}
    {% do headroom_check_test_table(input, alignment.missing_columns, test_table.columns, row_count, labelled_count) %}

    {% if labelled_count %}
        {% for name in headroom_find_related_keys(table.columns) if name in alignment.missing_columns %}
            {% do headroom_raise_setting_error('test_records', 'the table has no column "' ~ name ~ '", which is a key in headroom_related.') %}
        {% endfor %}
        {% set table = headroom_append_test_rows(table, alignment, has_outcome) %}
        {% set input = headroom_describe_checked_input(table, dict(settings, held_out=table.columns[-1]), source_name) %}
    {% endif %}
    {% set unlabelled_sql = '(from (select row_number() over () as row_number, * from ' ~ alignment.sql ~ ') where not (' ~ has_outcome ~ '))' %}
    {{ return(dict(
        input,
        is_test_text=test_table.is_text | default(false),
        missing_test_columns=alignment.missing_columns,
        unlabelled_sql=unlabelled_sql if labelled_count < row_count else none,
        notes=input.notes + headroom_list_test_notes(test_table),
    )) }}
{% endmacro %}


{# Returns `table` with a null column for each one that only the test records have, and that a setting may name there. #}
{% macro headroom_add_test_only_columns(table, test_names, settings) %}
    {% set added_names = [] %}
    {% for name in headroom_list_prediction_names(settings.predictions) + [settings.id] + settings.exclude if name is not none %}
        {% if not headroom_find_columns_by_name(name, table.columns + added_names, true) %}
            {% do added_names.extend(headroom_find_columns_by_name(name, test_names, true)) %}
        {% endif %}
    {% endfor %}
    {% set sql = '(select *' ~ ', null::varchar' * added_names | length ~ ' from ' ~ table.sql ~ ')' %}
    {{ return(dict(table, sql=sql, columns=table.columns + added_names) if added_names else table) }}
{% endmacro %}


{# Returns {sql, text_positions, missing_columns}. `sql` has the test records' values as p1, p2, ..., at the positions of
   the records' columns `names`, and written as the records write them. At text_positions the two tables' types differ. #}
{% macro headroom_align_test_table(input, names, test_table) %}
    {% set test_input = {'sql': test_table.sql, 'width': test_table.columns | length} %}
    {% set types, test_types = headroom_describe_relation(input.sql).types, headroom_describe_relation(test_table.sql).types %}
    {% set test_indices = dict(zip(headroom_normalize_names(test_table.columns), range(test_input.width)) | list | reverse) %}
    {% set used_names = input.columns | map(attribute='name') | list + [input.id_column.name if input.id_column] + headroom_find_related_keys(names) %}

    {% set pairs, missing_columns = {}, [] %}
    {% for name, key in zip(names, headroom_normalize_names(names)) if name in used_names %}
        {% if key in test_indices %}
            {% do pairs.update({names.index(name): test_table.columns.index(name) if name in test_table.columns else test_indices[key]}) %}
        {% else %}
            {% do missing_columns.append(name) %}
        {% endif %}
    {% endfor %}
    {% set marks = headroom_detect_decimal_marks(input, types, pairs | list, input.decimal_mark if input.is_text else none) %}
    {% set test_marks = headroom_detect_decimal_marks(test_input, test_types, pairs.values() | list, input.decimal_mark if test_table.is_text else none) %}

    {% set count = headroom_get_column_by_role(input, 'count') %}
    {% set fields, text_positions = [], [] %}
    {% for type in types %}
        {% set test_index = pairs.get(loop.index0) %}
        {% if test_index is none %}
            {% set field = '1' if count and count.position == loop.index else 'null' %}
        {% elif input.id_column and input.id_column.position == loop.index and input.id_column.name not in input.columns | map(attribute='name') %}
            {% set field = 'p' ~ (test_index + 1) %}
        {% else %}
            {% set has_other_mark = [marks[loop.index0], test_marks[test_index]] in [['.', ','], [',', '.']] %}
            {% set field = headroom_convert_test_value('p' ~ (test_index + 1), test_types[test_index], type, has_other_mark) %}
        {% endif %}
        {% do text_positions.append(loop.index) if test_index is not none and test_types[test_index] != type %}
        {% do fields.append(field) %}
    {% endfor %}
    {% set select = '(select ' ~ fields | join(', ') ~ ' from ' ~ headroom_rename_columns_by_position(test_input) ~ ')' %}
    {{ return({
        'sql': headroom_rename_columns_by_position(dict(input, sql=select)),
        'text_positions': text_positions,
        'missing_columns': missing_columns,
    }) }}
{% endmacro %}


{# Returns the decimal mark of each column at `indices`, by index. A text column has the mark that more of its values require,
   else default_mark. One column has one mark when it is parsed, so 1.234 in one table would be 1234 beside the other's 1,5. #}
{% macro headroom_detect_decimal_marks(table, types, indices, default_mark) %}
    {% set marks, text_indices = {}, [] %}
    {% for index in indices %}
        {% do text_indices.append(index) if types[index] == 'VARCHAR' %}
        {% do marks.update({index: default_mark if types[index] == 'VARCHAR' else '.'}) %}
    {% endfor %}
    {% set query %}
        with texts as (
            select unnest({{ text_indices }}) as column_index, unnest([{% for index in text_indices %}p{{ index + 1 }}, {% endfor %}]) as text
            from {{ headroom_rename_columns_by_position(table) }}
        ),
        amounts as materialized (
            select column_index, {{ headroom_split_amount('text') }}['digits'] as digits
            from (select distinct column_index, lower(trim(text)) as text from texts where contains(text, '.') or contains(text, ','))
        )
        select column_index, count_if({{ headroom_match_decimal_mark('digits', '.') }}) - count_if({{ headroom_match_decimal_mark('digits', ',') }}) as point_surplus
        from amounts
        group by column_index
        having point_surplus <> 0
    {% endset %}
    {% for index, point_surplus in (run_query(query) if text_indices else []) %}
        {% do marks.update({index | int: '.' if point_surplus > 0 else ','}) %}
    {% endfor %}
    {{ return(marks) }}
{% endmacro %}


{# A test value of test_type, as a column of the records' `type` would spell it. The result is text unless the types are equal. #}
{% macro headroom_convert_test_value(value, test_type, type, has_other_mark) -%}
    {%- set text = value ~ '::varchar' -%}
    {%- if has_other_mark -%}
        if({{ headroom_split_amount('lower(trim(' ~ text ~ '))') }}['digits'] <> '', translate({{ text }}, '.,', ',.'), {{ text }})
    {%- elif test_type == type -%}
        {{ value }}
    {%- elif type == 'BOOLEAN' -%}
        if(regexp_full_match({{ text }}, '(?i)\s*(true|false|[01](\.0)?)\s*'), regexp_matches({{ text }}, '(?i)true|1')::varchar, {{ text }})
    {%- elif test_type == 'BOOLEAN' and type != 'VARCHAR' -%}
        {{ value }}::integer::varchar
    {%- else -%}
        {{ text }}
    {%- endif -%}
{%- endmacro %}


{# Whether a column is a feature or an identifier depends on its values, so headroom_features checks each missing feature. #}
{% macro headroom_check_test_table(input, missing_columns, test_names, row_count, labelled_count) %}
    {% set features = input.columns | selectattr('is_feature') | map(attribute='name') | list %}
    {% set required_roles = ['time'] + (['group', 'candidates', 'segments'] if labelled_count else []) %}
    {% set required_columns = input.columns | selectattr('role', 'in', required_roles) | list
        + ([dict(input.id_column, role='id')] if input.id_column and labelled_count < row_count else []) %}
    {% set available = ' Its columns are: ' ~ headroom_format_names(test_names) ~ '.' %}
    {% if not row_count %}
        {% do headroom_raise_setting_error('test_records', 'the table has no rows.') %}
    {% elif not features | reject('in', missing_columns) | list %}
        {% do headroom_raise_setting_error('test_records', 'the table has none of the features: ' ~ headroom_format_names(features) ~ '.' ~ available) %}
    {% elif labelled_count and input.sampled_from %}
        {% do headroom_raise_setting_error('test_records', 'test rows with an outcome cannot be added to a sample that Spark drew. '
            ~ 'Put them in the table that Spark counts, and mark them in headroom_held_out.') %}
    {% endif %}
    {% for column in required_columns if column.name in missing_columns %}
        {% do headroom_raise_setting_error('test_records', 'the table has no column "' ~ column.name ~ '", which headroom_' ~ column.role ~ ' names.' ~ available) %}
    {% endfor %}
{% endmacro %}


{# Returns `table` followed by the test rows that satisfy has_outcome. Its new last column is true for those. #}
{% macro headroom_append_test_rows(table, alignment, has_outcome) %}
    {% set mark_name = 'headroom_test_records' %}
    {% if mark_name in table.columns %}
        {% do headroom_raise_setting_error('records', 'the column name "' ~ mark_name ~ '" is reserved. Rename the column.') %}
    {% endif %}
    {% set fields %}{% for _ in table.columns %}p{{ loop.index }}{{ '::varchar' if loop.index in alignment.text_positions }}, {% endfor %}{% endset %}
    {% set sql %}(
        select {{ fields }}false from {{ headroom_rename_columns_by_position({'sql': table.sql, 'width': table.columns | length}) }}
        union all
        select {{ fields }}true from {{ alignment.sql }} where {{ has_outcome }}
    ){% endset %}
    {{ return(dict(table, sql=sql, columns=table.columns + [mark_name])) }}
{% endmacro %}


{% macro headroom_list_test_notes(test_table) %}
    {% set notes = [] %}
    {% for reason, row_count in test_table.get('skipped_rows', {}).items() %}
        {% do notes.append('Test records: ' ~ row_count ~ (' row' if row_count == 1 else ' rows') ~ ' held no record: ' ~ reason ~ '.') %}
    {% endfor %}
    {% for name in test_table.get('unsaved_columns', []) %}
        {% do notes.append('Test records: "' ~ name ~ '" holds formulas with no saved values. Open the workbook in a spreadsheet program and save it.') %}
    {% endfor %}
    {% for note in test_table.get('notes', []) %}
        {% do notes.append('Test records: ' ~ note) %}
    {% endfor %}
    {{ return(notes) }}
{% endmacro %}
