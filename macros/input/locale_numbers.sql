{# The spellings in `raw_values` that are amounts in their column's unit, such as 1.234,5 €, rewritten as plain numbers.
   `ambiguity_error` is set if the column matches both decimal marks. #}
{% macro headroom_parse_locale_numbers(input, raw_values) -%}
    {%- set separator = headroom_quote_literal(input.separator) -%}
    with amounts as materialized (
        select
            *,
            regexp_matches(prefix || suffix, '^({{ headroom_get_currency_pattern() }})$|^({{ headroom_get_currency_pattern() }})[kmb]') as is_money,
            {{ headroom_match_decimal_mark('digits', '.') }} as matches_point,
            {{ headroom_match_decimal_mark('digits', ',') }} as matches_comma
        from (
            select column_id, spelling, plain_kind, is_regression_target, unnest({{ headroom_split_amount('locale_text') }})
            from {{ raw_values }}
            where locale_text is not null
        )
        where digits <> '' and (matches_point or matches_comma)
    ),

    -- A suffix is a scale only if the column has several. Without a currency, m and b may be metres and bytes.
    scaled_amounts as (
        select
            *,
            case
                when min(suffix) over same_column <> max(suffix) over same_column
                    and bool_or({{ headroom_parse_scale_suffix('suffix') }} > 0 and (prefix <> '' or suffix not in ('m', 'b'))) over same_column
                    then {{ headroom_parse_scale_suffix('suffix') }}
            end as scale,
            regexp_replace(translate(prefix || if(scale is null, suffix, ''), ' .', ''), '(\pL\pL)s$', '\1') as unit
        from amounts
        window same_column as (partition by column_id)
        -- "abc 12.50" is a price, but "row 12" is a name.
        qualify prefix = '' or is_money or bool_or(regexp_matches(digits, '[.,]\d\d')) over same_column
    ),

    column_profiles as (
        select
            column_id,
            case when bool_or(is_money) or count(nullif(unit, '')) >= count(*) / 5 then mode(nullif(unit, '') order by unit) end as modal_unit,
            case sign(count_if(matches_point) - count_if(matches_comma)) when 1 then '.' when -1 then ',' end as proven_mark,
            min(spelling) filter (where matches_point and matches_comma and regexp_matches(digits, '[.,]')) as ambiguous_example,
            bool_and(regexp_matches(digits, '[.,]') and not is_regression_target) as is_guessable,
            bool_and(plain_kind is not null) as is_plain,
            bool_or(is_money) as has_money,
            not bool_or(contains(digits, ',')) as has_no_comma
        from scaled_amounts
        group by column_id
    ),

    -- The decimal marks of the unambiguous columns. A workbook's numeric cells are no evidence about its text cells.
    proven_marks as (
        select proven_mark from column_profiles
        union
        select '.' from {{ raw_values }}
        where locale_text is null and plain_kind = 'number' and contains(normalized_text, '.') and {{ input.separator != 'cells' }}
    ),

    decimal_marks as (
        select
            *,
            {{ headroom_quote_literal(input.decimal_mark) }} as requested_mark,
            case
                when proven_mark is not null or ambiguous_example is null then coalesce(proven_mark, '.')
                when requested_mark in ('.', ',') then requested_mark
                when has_no_comma and {{ separator }} is null then '.'
                -- Coordinates often keep their point in a file of decimal commas.
                when file_mark = '.' or (file_mark = ',' and not is_plain) then file_mark
                when file_mark is null and ({{ separator }} = ',' or (has_no_comma and {{ separator }} not in (';', 'cells'))) then '.'
                -- 1.234 may mean 1234. If every value is like that, a wrong guess only rescales a feature. The outcome is never guessed.
                when is_guessable then if({{ separator }} = ';' and not has_no_comma, ',', '.')
            end as mark
        from column_profiles
        cross join (select if(count(proven_mark) = 1, min(proven_mark), null) as file_mark from proven_marks)
    )

    -- The rewrite is textual, so a long number loses no digit.
    select
        column_id,
        spelling,
        if(regexp_matches(outer_sign || inner_sign || last_sign, '[-(]'), '-', '')
        || if(matches_point and (mark = '.' or not matches_comma), translate(digits, ','' ', ''), translate(digits, ',.'' ', '.'))
        || coalesce('e' || scale, '') as plain_text,
        'numbers with a decimal ' || if(mark = ',', 'comma', 'point') as reading,
        case when mark is null then
            '"' || ambiguous_example || '" could be a fraction or a number in the thousands. '
            || 'Name the decimal mark, point or comma, as in headroom_read_options: {decimal: '',''}.'
        end as ambiguity_error
    from scaled_amounts
    inner join decimal_marks using (column_id)
    -- A number without the column's unit is kept beside "$5" or "5 kg", and so is 0. Beside "5%" or "3a" it may mean something else.
    where unit = coalesce(modal_unit, '') or (unit = '' and (has_money or length(modal_unit) > 1 or not regexp_matches(digits, '[1-9]')))
{%- endmacro %}
