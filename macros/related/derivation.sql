{# The SQL that derives a related table's columns. A build and related_queries share it, so its layout is for the user to read. #}

{% macro headroom_name_derived_column(plan, parts) %}
    {{ return(plan.name ~ '__' ~ parts | select | join('_')) }}
{% endmacro %}


{% macro headroom_quote_derived_column(plan, parts) %}
    {{ return(headroom_quote_identifier(headroom_name_derived_column(plan, parts))) }}
{% endmacro %}


{# Returns {name, step, sql} for each derived column. `step` is the CTE that computes it. The first column counts the matching rows.
   A mean is rounded to single precision, so that the order of summation does not change it. #}
{% macro headroom_list_derived_columns(plan) %}
    {% set mean = 'try_cast(round(%s, 12) as float)' %}
    {% set rows = [] %}
    {% if plan.join_type == 'events' %}
        {% set is_date = plan.own_time.kind == 'date' %}
        {% set labels = [''] + plan.windows | map('first') | list %}
        {% set windows = zip(labels, ['all_history', 'short_window', 'long_window']) | list %}
        {% for label, window in windows %}
            {% do rows.append((['row_count', label], 'histories', 'coalesce(sum(_row_count) over ' ~ window ~ ', 0)::bigint')) %}
        {% endfor %}
        {% do rows.append((['days_since_last' if is_date else 'time_since_last'], 'histories', '(_bucket_start - _last_time)' ~ (' / 86400' if is_date else ''))) %}
    {% else %}
        {% do rows.append((['row_count'], 'histories', 'count(*)')) %}
    {% endif %}
    {% for field in plan.fields %}
        {% set value = headroom_quote_derived_column(plan, [field.name]) %}
        {% if plan.join_type == 'lookup' %}
            {% do rows.append(([field.name], 'histories', ('make_timestamp((1e6 * min(%s))::bigint)' if field.kind == 'date' else 'min(%s)') % value)) %}
        {% elif plan.join_type == 'aggregate' and field.kind == 'category' %}
            {% do rows.append(([field.name, 'distinct'], 'histories', 'count(distinct ' ~ value ~ ')')) %}
            {% do rows.append(([field.name, 'min'], 'histories', 'min(' ~ value ~ ')')) %}
        {% elif plan.join_type == 'aggregate' %}
            {% do rows.append(([field.name, 'mean'], 'histories', mean % ('avg(' ~ value ~ ')'))) %}
            {% for function in ['min', 'max'] %}{% do rows.append(([field.name, function], 'histories', function ~ '(' ~ value ~ ')')) %}{% endfor %}
        {% else %}
            {% do rows.append(([field.name, 'last'], 'last_events', mean % ('avg(' ~ value ~ ')') if field.kind == 'number' else 'min(' ~ value ~ ')')) %}
            {% for label, window in windows if field.kind == 'number' %}
                {% set totals = {} %}
                {% for part, function in {'sum': 'sum', 'count': 'sum', 'min': 'min', 'max': 'max'}.items() %}
                    {% do totals.update({part: function ~ '(' ~ headroom_quote_derived_column(plan, [field.name, 'bucket', part]) ~ ') over ' ~ window}) %}
                {% endfor %}
                {% do rows.append(([field.name, 'mean', label], 'histories', mean % (totals['sum'] ~ ' / ' ~ totals['count']))) %}
                {% for function in ['min', 'max'] %}{% do rows.append(([field.name, function, label], 'histories', totals[function])) %}{% endfor %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% set columns = [] %}
    {% for parts, step, sql in rows %}
        {% do columns.append({'name': headroom_name_derived_column(plan, parts), 'step': step, 'sql': sql}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# The CTEs and the final select, without the word `with`. `expression` is the attribute of the fields to use: sql or plain_sql. #}
{% macro headroom_format_derivation(plan, expression, record_columns, records, related_rows) -%}
{%- set keys = '_key_' ~ range(1, plan.own.key_fields | length + 1) | join(', _key_') -%}
{%- set has_time = plan.join_type == 'events' -%}
{%- set columns = headroom_list_derived_columns(plan) -%}
keyed_records as (
    select
        {{ record_columns }},
        {%- for field in plan.own.key_fields %}
        {{ field[expression] }} as _key_{{ loop.index }},
        {%- endfor %}
        {%- if has_time and plan.is_daily %}
        -- An event has no time of day, so none from the record's own day counts.
        floor({{ plan.own_time[expression] }} / 86400) * 86400 as _cutoff
        {%- elif has_time %}
        {{ plan.own_time[expression] }} as _cutoff
        {%- endif %}
    from {{ records }}
),

related_values as not materialized (
    select
        {%- for field in plan.related.key_fields %}
        {{ field[expression] }} as _key_{{ loop.index }},
        {%- endfor %}
        {%- if has_time %}
        {{ plan.event_time[expression] }} as _event_time,
        {%- endif %}
        {%- for field in plan.fields %}
        {{ field[expression] }} as {{ headroom_quote_derived_column(plan, [field.name]) }},
        {%- endfor %}
    from {{ related_rows }}
),

{% if has_time -%}
{{ headroom_format_event_steps(plan, keys, columns) }}
{%- else -%}
histories as (
    select
        {{ keys }},
        {%- for column in columns %}
        {{ column.sql }} as {{ headroom_quote_identifier(column.name) }},
        {%- endfor %}
    from related_values
    group by {{ keys }}
)
{%- endif %}

select
    keyed_records.* exclude ({{ keys }}{{ ', _cutoff' if has_time }}),
    {%- for column in columns %}
    {%- set name = headroom_quote_identifier(column.name) %}
    {{ 'coalesce(' ~ name ~ ', 0) as ' ~ name if loop.first else name }},
    {%- endfor %}
from keyed_records
left join histories using ({{ keys }}{{ ', _cutoff' if has_time }})
{%- if 'last_events' in columns | map(attribute='step') | list %}
left join last_events using ({{ keys }}, _last_time)
{%- endif %}
{%- endmacro %}


{# Each event is read into one bucket, and the windows add up buckets. So no step grows with events times records. #}
{% macro headroom_format_event_steps(plan, keys, columns) -%}
{%- set short, long = plan.windows | map('last') | list -%}
-- Each key's timeline is cut wherever a record's window starts or ends.
boundaries as (
    select distinct {{ keys }}, unnest(['-infinity'::double, _cutoff - {{ long }}, _cutoff - {{ short }}, _cutoff]) as _bucket_start
    from keyed_records
    where _cutoff is not null
),

buckets as (
    select
        {{ keys }},
        boundaries._bucket_start,
        count(*) as _row_count,
        max(_event_time) as _max_time,
        {%- for field in plan.fields if field.kind == 'number' %}
        {%- for function in ['count', 'sum', 'min', 'max'] %}
        {{ function }}({{ headroom_quote_derived_column(plan, [field.name]) }}) as {{ headroom_quote_derived_column(plan, [field.name, 'bucket', function]) }},
        {%- endfor %}
        {%- endfor %}
    from (select *, _event_time as _bucket_start from related_values) as events
    asof inner join boundaries using ({{ keys }}, _bucket_start)
    group by all
),

-- No window includes the bucket that starts at the cutoff, so only strictly earlier events count.
histories as (
    select
        {{ keys }},
        _bucket_start as _cutoff,
        max(_max_time) over all_history as _last_time,
        {%- for column in columns if column.step == 'histories' %}
        {{ column.sql }} as {{ headroom_quote_identifier(column.name) }},
        {%- endfor %}
    from boundaries
    left join buckets using ({{ keys }}, _bucket_start)
    window
        timeline as (partition by {{ keys }} order by _bucket_start),
        all_history as (timeline rows between unbounded preceding and 1 preceding),
        short_window as (timeline range between {{ short }} preceding and current row exclude current row),
        long_window as (timeline range between {{ long }} preceding and current row exclude current row)
)
{%- if 'last_events' in columns | map(attribute='step') | list %},

-- Of simultaneous events, this takes the mean of a number and the least of a category.
last_events as (
    select
        {{ keys }},
        _last_time,
        {%- for column in columns if column.step == 'last_events' %}
        {{ column.sql }} as {{ headroom_quote_identifier(column.name) }},
        {%- endfor %}
    from (select *, _event_time as _last_time from related_values) as events
    semi join histories using ({{ keys }}, _last_time)
    group by all
)
{%- endif %}
{%- endmacro %}
