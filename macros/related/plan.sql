{# Joining the related tables to the input. Each one's derived columns are stored for every distinct key and time of the records,
   and become a group of candidates. #}

{# Returns `input` with the derived columns after its own. `unjoined` keeps the input without them, whose rows are in their stored order. #}
{% macro headroom_add_related_tables(input, settings) %}
    {% set tables = headroom_list_related_tables(settings.related) %}
    {% if not tables %}
        {{ return(input) }}
    {% endif %}
    {% set records = dict(input, columns=input.column_names, types=headroom_describe_relation(input.sql).types) %}
    {% set columns, groups, joins, selected, related = input.columns | list, input.candidate_groups | list, [], [], [] %}
    {% set used_names = input.column_names | map('lower') | list %}
    {% for table in tables %}
        {% if table.name in groups | map(attribute='name') | list %}
            {% do headroom_raise_related_error(table.name, 'headroom_candidates has a column or group of the same name. Rename one.') %}
        {% endif %}
        {% set alias = 'headroom_related_' ~ loop.index %}
        {% set plan = headroom_plan_related_table(table, input, records, settings, alias) %}
        {% set names = headroom_list_derived_columns(plan) | map(attribute='name') | sort %}
        {% for name in names %}
            {% if name | lower in used_names %}
                {% do headroom_raise_related_error(table.name, 'the derived column "' ~ name ~ '" exists already. Rename the table, or that column.') %}
            {% endif %}
            {% do used_names.append(name | lower) %}
            {% do selected.append(alias ~ '.' ~ headroom_quote_identifier(name)) %}
            {% do columns.append({
                'id': columns | length + 1, 'position': input.width + selected | length, 'name': name, 'role': 'candidates', 'is_derived': true,
                'is_feature': false, 'is_requested': false, 'is_categorical': false, 'is_declared_text': false, 'is_segment': false,
            }) %}
        {% endfor %}
        {% do joins.append(headroom_store_derived_columns(plan, alias)) %}
        {% do groups.append({'name': table.name, 'columns': names, 'is_related': true}) %}
        {% do related.append({
            'name': table.name, 'join_type': plan.join_type, 'count_column': headroom_list_derived_columns(plan)[0].name,
            'sql': headroom_format_related_query(plan, settings.records, table.records),
        }) %}
    {% endfor %}
    {{ return(dict(
        input,
        sql='(select records.*, ' ~ selected | join(', ') ~ ' from ' ~ headroom_rename_columns_by_position(input) ~ joins | join ~ ')',
        width=input.width + selected | length,
        columns=columns,
        candidate_groups=groups,
        related=related,
        unjoined={'sql': input.sql, 'width': input.width, 'columns': input.columns, 'derived_fields': selected, 'joins': joins | join},
    )) }}
{% endmacro %}


{# Opens one related table, and decides what to derive. `join_type` is `events` with a time, `lookup` for a unique key, or `aggregate`. #}
{% macro headroom_plan_related_table(table, input, records, settings, alias) %}
    {% set other = headroom_open_related_table(table, settings) %}
    {% set own_positions = headroom_find_positions(records.columns, table.own_keys, table.name, 'the records have') %}
    {% set key_positions = headroom_find_positions(other.columns, table.related_keys, table.name, 'the table has') %}
    {% set time_positions = headroom_find_positions(other.columns, [table.time] | reject('none'), table.name, 'the table has') %}
    {% set requested_positions = headroom_find_positions(other.columns, table.columns, table.name, 'the table has') %}
    {% set outcome = headroom_get_column_by_role(input, 'outcome') %}
    {% if outcome.position in own_positions %}
        {% do headroom_raise_related_error(table.name, '`key` names the outcome, which is not known when a record is predicted.') %}
    {% endif %}

    {#- Keys from a text file, or of different types, are compared by their cleaned values. #}
    {% set is_text = records.is_text or records.is_test_text or other.is_text %}
    {% set own_parsed, other_parsed = [], [] %}
    {% for own_position, position in zip(own_positions, key_positions) %}
        {% set types = [records.types[own_position - 1], other.types[position - 1]] %}
        {% set kinds = [headroom_get_type_kind(types[0]), headroom_get_type_kind(types[1])] %}
        {% if not (kinds == ['number', 'number'] or (types[0] == types[1] and (kinds[0] or not is_text))) %}
            {% do own_parsed.append(own_position) %}{% do other_parsed.append(position) %}
        {% endif %}
    {% endfor %}
    {% set own_time = [headroom_get_column_by_role(input, 'time').position] if time_positions else [] %}
    {% set own = headroom_read_fields(dict(records, is_text=is_text), own_time, own_positions, own_parsed, headroom_get_related_relation(alias ~ '_own_values')) %}
    {% set value_positions = range(1, other.width + 1) | reject('in', key_positions + time_positions) | list %}
    {% set value_positions = value_positions | select('in', requested_positions) | list if requested_positions and time_positions else value_positions %}
    {% set related = headroom_read_fields(
        dict(other, is_text=is_text), time_positions + value_positions, key_positions, other_parsed, headroom_get_related_relation(alias ~ '_values')
    ) %}
    {% set fields = related.value_fields[time_positions | length:] %}
    {% set join_type = 'events' if time_positions else 'lookup' if headroom_has_unique_key(related) else 'aggregate' %}
    {% for field in fields if field.kind == 'date' and join_type == 'aggregate' %}
        {% do headroom_raise_related_error(table.name, 'a key has several rows and "' ~ field.name ~ '" is a date, so later events could leak the outcome. '
            ~ 'Name the date of an event as its `time`' ~ (", and the records' own in headroom_time." if settings.time is none else '.')) %}
    {% endfor %}

    {% if requested_positions %}
        {% set fields = fields | selectattr('position', 'in', requested_positions) | list %}
    {% else %}
        {#- Earlier outcomes are lags. Without a time, a column of the outcome's name would hold the record's own. #}
        {% set omitted = headroom_find_identifier_fields(fields, related.from_sql) %}
        {% for name in settings.exclude + [settings.id, settings.group, none if time_positions else outcome.name] if name is not none %}
            {% do omitted.extend(headroom_find_columns_by_name(name, other.columns, true)) %}
        {% endfor %}
        {% set fields = fields | rejectattr('name', 'in', omitted) | list %}
    {% endif %}
    {% set plan = {
        'name': table.name, 'join_type': join_type, 'own': own, 'related': related, 'is_converted': other.is_converted,
        'fields': fields if join_type == 'lookup' else fields | rejectattr('kind', 'eq', 'date') | list,
    } %}
    {% do plan.update(headroom_plan_event_times(table.name, own, related)) if time_positions %}
    {% set derived_count, max_count = headroom_list_derived_columns(plan) | length, headroom_get_related_constant('max_derived_columns') %}
    {% if derived_count > max_count %}
        {% do headroom_raise_related_error(table.name, derived_count ~ ' columns would be derived, and the limit is ' ~ max_count ~ '. List fewer in `columns`.') %}
    {% endif %}
    {{ return(plan) }}
{% endmacro %}


{# Of headroom_read_options, only the formats of values apply to a related file. #}
{% macro headroom_open_related_table(table, settings) %}
    {% set read_options = dict(dict(settings.read_options.items() | selectattr(0, 'in', ['decimal', 'date_order'])), **table.read_options) %}
    {% set opened = headroom_open_table({'related': table.records, 'outcome': table.related_keys[0], 'read_options': read_options}, 'related') %}
    {% set other = headroom_convert_intervals(headroom_flatten_structs(opened)) %}
    {{ return({
        'sql': other.sql, 'columns': other.columns, 'width': other.columns | length, 'types': headroom_describe_relation(other.sql).types,
        'is_converted': other.sql != opened.sql, 'is_text': other.is_text | default(false), 'separator': other.separator | default(none),
        'decimal_mark': read_options.get('decimal'), 'date_order': read_options.get('date_order'),
    }) }}
{% endmacro %}


{% macro headroom_find_positions(names, requested_names, table_name, subject) %}
    {% set positions = [] %}
    {% for name in requested_names %}
        {% set matches = [name] if name in names else headroom_find_columns_by_name(name, names, false) %}
        {% if not matches %}
            {% do headroom_raise_related_error(table_name, subject ~ ' no column "' ~ name ~ '". The columns are: ' ~ headroom_format_names(names) ~ '.') %}
        {% endif %}
        {% do positions.append(names.index(matches[0]) + 1) %}
    {% endfor %}
    {{ return(positions) }}
{% endmacro %}


{% macro headroom_has_unique_key(related) %}
    {% set keys = related.key_fields | map(attribute='sql') | list %}
    {{ return(not run_query(
        'select 1 from ' ~ related.from_sql ~ ' where ' ~ keys | join(' is not null and ') ~ ' is not null group by ' ~ keys | join(', ') ~ ' having count(*) > 1 limit 1'
    )) }}
{% endmacro %}


{# Returns {own_time, event_time, windows, is_daily}. The history runs from the first event or record to the last record, so no
   event at or after a record's time can change the windows. `is_daily` means that events have a date without a time of day. #}
{% macro headroom_plan_event_times(name, own, related) %}
    {% set own_time, event_time = own.value_fields[0], related.value_fields[0] %}
    {% if own_time.kind == 'category' %}
        {% do headroom_raise_setting_error('time', '"' ~ own_time.name ~ '" must hold dates or numbers.') %}
    {% elif event_time.kind != own_time.kind %}
        {% do headroom_raise_related_error(name, 'the `time` "' ~ event_time.name ~ '" must hold ' ~ own_time.kind ~ 's, as "' ~ own_time.name ~ '" in headroom_time does.') %}
    {% endif %}
    {% set is_date = own_time.kind == 'date' %}
    {% set profile = 'select min(time) as first_time, max(time) as last_time, bool_and(time %% %d = 0) as is_whole from (select %s as time from %s)' %}
    {% set unit = 86400 if is_date else 1 %}
    {% set query %}
        select
            coalesce(own.last_time - least(own.first_time, events.first_time), 0) / {{ headroom_get_related_constant('min_windows_in_history') }} as max_window,
            pow(2, floor(log2(coalesce(nullif(max_window, 0), 1)))),
            own.is_whole,
            events.is_whole
        from ({{ profile % (unit, own_time.sql, own.from_sql) }}) as own, ({{ profile % (unit, event_time.sql, related.from_sql) }}) as events
    {% endset %}
    {% set max_window, power_of_two, has_whole_times, has_whole_event_times = run_query(query)[0] %}
    {% set min_window = unit if has_whole_times else 0 %}
    {% if is_date %}
        {% set pairs = headroom_get_related_constant('date_windows') | selectattr('0.1', 'ge', min_window) | list %}
        {% set windows = pairs | selectattr('1.1', 'le', max_window | float) | list | last | default(pairs[0]) %}
    {% else %}
        {% set ratio, windows = headroom_get_related_constant('number_window_ratio'), [] %}
        {% set short = [power_of_two | float / ratio, min_window] | max %}
        {% for length in [short, short * ratio] %}{% do windows.append((('%.12g' % length) | replace('.', '_'), length)) %}{% endfor %}
    {% endif %}
    {{ return({'own_time': own_time, 'event_time': event_time, 'windows': windows, 'is_daily': is_date and has_whole_event_times is true}) }}
{% endmacro %}


{# Derives the columns into the table `alias`, and returns the clause that joins it to the records by their raw key and time. #}
{% macro headroom_store_derived_columns(plan, alias) %}
    {% set positions = (plan.own.key_fields + plan.own.value_fields) | map(attribute='position') | unique | list %}
    {% set script %}
        create or replace table {{ headroom_get_related_relation(alias) }} as
        with {{ headroom_format_derivation(plan, 'sql', 'distinct p' ~ positions | join(', p'), plan.own.from_sql, plan.related.from_sql) }};
        drop table if exists {{ headroom_get_related_relation(alias ~ '_values') }};
        drop table if exists {{ headroom_get_related_relation(alias ~ '_own_values') }};
    {% endset %}
    {% do headroom_execute_sql(script) %}
    {% set clause %}
        left join {{ headroom_get_related_relation(alias) }} as {{ alias }} on
        {%- for position in positions %} records.p{{ position }} is not distinct from {{ alias }}.p{{ position }}{{ ' and' if not loop.last }}{% endfor %}
    {% endset %}
    {{ return(clause) }}
{% endmacro %}
