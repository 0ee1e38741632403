{# The spellings in `raw_values` that are dates or times of day, such as 31/01/2024, rewritten in ISO 8601.
   `ambiguity_error` is set if the column matches several date orders. #}
{% macro headroom_parse_locale_dates(input, raw_values) -%}
    {%- set requested_order = headroom_quote_literal(input.date_order) -%}
    with timestamp_parts as materialized (
        select *, {{ headroom_parse_clock_time('clock') }} as time_of_day
        from (
            select column_id, spelling, normalized_text, plain_kind, unnest({{ headroom_split_timestamp('locale_text') }})
            from {{ raw_values }}
            where {{ headroom_match_date_outline('locale_text') }}
        )
        where clock = '' or time_of_day is not null or plain_kind is not null
    ),

    parsed_days as materialized (
        select *, coalesce(textual_day, {{ headroom_parse_numeric_date('calendar', 'date_order') }}) as calendar_day
        from (select calendar, {{ headroom_parse_textual_date('calendar') }} as textual_day from timestamp_parts group by calendar)
        cross join (values ('dmy', 'day'), ('mdy', 'month'), ('ymd', 'year')) as orders (date_order, first_part)
    ),

    parsed_dates as not materialized (
        select *
        from timestamp_parts
        inner join parsed_days using (calendar)
        where calendar_day is not null or plain_kind = 'date'
    ),

    best_orders as (
        select
            column_id,
            date_order,
            sum(hash(spelling, calendar_day)) as fingerprint,
            max(calendar_day) - min(calendar_day) as span,
            min(spelling) filter (where textual_day is null and not regexp_matches(calendar, '^\d{4}')) as example,
            bool_and(contains(calendar, '.')) as is_dotted,
            bool_and(contains(calendar, '-')) as is_dashed
        from parsed_dates
        group by column_id, date_order
        qualify count(*) = max(count(*)) over (partition by column_id)
    ),

    -- No locale writes the month first with dots. 31/01/24 could have the year first, but that is plausible only
    -- with dashes, or if it gives the shortest date range.
    plausible_orders as (
        select *
        from best_orders
        window same_column as (partition by column_id)
        qualify case
            when date_order = {{ requested_order }} then true
            when date_order = 'mdy' then not (is_dotted and bool_or(date_order = 'dmy') over same_column)
            when date_order = 'ymd' then is_dashed or span = min(span) over same_column
            else true
        end
    ),

    proven_orders as (
        select min(date_order) as proven_order from plausible_orders group by column_id having count(*) = 1
    ),

    chosen_orders as (
        select
            column_id,
            coalesce(
                min(date_order) filter (where date_order = {{ requested_order }}),
                min(date_order) filter (where date_order = file_order)
            ) as resolved_order,
            coalesce(resolved_order, min(date_order)) as chosen_order,
            min(example) as ambiguous_example,
            case when resolved_order is null and count(distinct fingerprint) > 1 then
                '"' || ambiguous_example || '" could be one of several dates. Name the order, ' || string_agg(date_order, ' or ' order by date_order)
                || ', as in headroom_read_options: {date_order: ' || min(date_order) || '}.'
            end as ambiguity_error
        from plausible_orders
        cross join (select if(count(distinct proven_order) = 1, min(proven_order), null) as file_order from proven_orders)
        group by column_id
    )

    select
        column_id,
        spelling,
        if(plain_kind = 'date', normalized_text, concat_ws(' ', calendar_day, time_of_day) || zone) as plain_text,
        'dates' || if(ambiguous_example is null, '', ', ' || first_part || ' first') as reading,
        ambiguity_error
    from parsed_dates
    inner join chosen_orders using (column_id)
    where date_order = chosen_order

    union all
    select column_id, spelling, if(plain_kind = 'time', normalized_text, time_of_day::varchar), 'times of day', null
    from timestamp_parts
    -- 08:00-11:59 is a range of hours, not a time with its zone.
    where calendar = '' and not regexp_full_match(clock || zone, '\d+:\d+-\d+:?\d+')
{%- endmacro %}
