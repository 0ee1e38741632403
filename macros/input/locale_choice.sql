{# The rows of `raw_values` rewritten in plain form, for each column in which one locale format matches nearly all spellings.
   `reading` names that format. The query fails if the format is ambiguous. `input_columns` is the name of a CTE, and
   `formats` the result of headroom_find_locale_formats. #}
{% macro headroom_parse_locale_values(input, raw_values, input_columns, formats) -%}
    {%- if not formats -%}
    -- No column has such text.
    select 0 as column_id, '' as spelling, '' as plain_text, '' as reading, '' as plain_kind, 0::double as plain_number
    limit 0
    {%- else -%}
    {%- set parsers = {'numbers': headroom_parse_locale_numbers, 'dates': headroom_parse_locale_dates, 'durations': headroom_parse_locale_durations} -%}
    with candidates as materialized (
        {%- for format in formats %}
        select *, {{ loop.index }} as priority from (
            {{ parsers[format](input, raw_values) }}
        )
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    ),

    locale_spellings as (
        select * from {{ raw_values }} where locale_text is not null
    ),

    column_totals as (
        select column_id, count(*) as column_spellings, sum(records) as column_records
        from locale_spellings
        group by column_id
    ),

    best_formats as (
        select column_id, reading, min(ambiguity_error) as ambiguity_error, bool_or(plain_text <> normalized_text) as is_rewritten
        from candidates
        inner join locale_spellings using (column_id, spelling)
        inner join column_totals using (column_id)
        group by column_id, reading, priority, column_spellings, column_records
        having {{ headroom_is_nearly_all('count(*)', 'sum(records)', 'column_spellings', 'column_records') }}
        qualify row_number() over (partition by column_id order by count(*) desc, priority, reading) = 1
    ),

    chosen_formats as materialized (
        select column_id, reading
        from best_formats
        inner join {{ input_columns }} using (column_id)
        where case when ambiguity_error is null then is_rewritten else error('In the column "' || name || '", ' || ambiguity_error) end
    ),

    rewritten_spellings as (
        select column_id, spelling, plain_text, reading
        from candidates
        inner join chosen_formats using (column_id, reading)
    )

    select * from ({{ headroom_add_parsed_value('rewritten_spellings', 'plain_text') }})
    {%- endif -%}
{%- endmacro %}


{# Returns the formats that could match nearly all of some column, in order of priority. Planning the parser of a format
   takes longer than the rest of a small table's staging, so the others are left out of the query. #}
{% macro headroom_find_locale_formats(raw_values) %}
    {% set conditions = {
        'numbers': headroom_split_amount('locale_text') ~ "['digits'] <> ''",
        'dates': headroom_match_date_outline('locale_text'),
        'durations': "plain_kind is distinct from 'number' and regexp_matches(locale_text, '^[-p0-9]')",
    } %}
    {% if not headroom_is_building() %}
        {{ return(conditions | list) }}
    {% elif not run_query('select 1 from ' ~ raw_values ~ ' where locale_text is not null limit 1') %}
        {{ return([]) }}
    {% endif %}
    {% set query %}
        with matches as (
            select column_id, records, unnest({{ headroom_quote_array(conditions) }}) as format, unnest([{{ conditions.values() | join(', ') }}]) as is_match
            from {{ raw_values }}
            where locale_text is not null
        )
        select distinct format
        from matches
        group by column_id, format
        having {{ headroom_is_nearly_all('count(*) filter (where is_match)', 'sum(records) filter (where is_match)', 'count(*)', 'sum(records)') }}
    {% endset %}
    {{ return(conditions | select('in', run_query(query).rows | map('first') | list) | list) }}
{% endmacro %}


{# Durations as seconds, with the columns of headroom_parse_locale_numbers. #}
{% macro headroom_parse_locale_durations(input, raw_values) -%}
    -- In a column that also has 1:02:03, 45:30 is minutes and seconds.
    with durations as (
        select
            column_id,
            spelling,
            bool_or(regexp_full_match(locale_text, '\d+:\d\d:\d\d.*')) over (partition by column_id) as has_hours,
            if(has_hours and regexp_full_match(locale_text, '\d\d?:\d\d(\.\d+)?'), '0:', '') || locale_text as duration
        from {{ raw_values }}
        where locale_text is not null and plain_kind is distinct from 'number'
    )

    select
        column_id,
        spelling,
        {{ headroom_parse_duration('duration') }}::varchar as plain_text,
        'durations, in seconds' as reading,
        null::varchar as ambiguity_error
    from durations
    where plain_text is not null
{%- endmacro %}
