{# The cleaning of distinct values, which the records and the related tables share. `input_columns` is a query. #}

{# Normalizes each row of the query spelling_counts, and parses it if it is in no locale's format. #}
{% macro headroom_parse_spellings(input, spelling_counts, input_columns) %}
    with spelling_counts as (
        {{ spelling_counts }}
    ),

    input_columns as (
        {{ input_columns }}
    ),

    -- A missing-value marker or an infinity says nothing about its column's kind.
    normalized_spellings as (
        select
            *,
            not {{ headroom_is_placeholder('normalized_text') }}
            and {{ headroom_parse_infinity('normalized_text') }} is null as is_kind_evidence
        from (select *, {{ headroom_normalize_text('spelling') }} as normalized_text from spelling_counts) as spellings
    ),

    parsed_spellings as materialized (
        {{ headroom_add_parsed_value('normalized_spellings', 'normalized_text') }}
    ),

    -- Locale parsing is costly, so it is tried on two kinds of column only. One has digits in values such as "12,5 kg"
    -- that are neither a plain number nor a hash. In the other, every number with a point is like 1.234, which may mean 1234.
    column_profiles as (
        select
            column_id,
            count(*) as spelling_count,
            count(*) filter (where case
                when plain_kind is null
                    then regexp_matches(normalized_text, '\p{Nd}') and not regexp_matches(normalized_text, '(\d[a-z]+\d*){5}')
            end) as unparsed_count,
            -- No amount or date is as long as an embedding or a sentence.
            least(count(plain_kind) + unparsed_count, count_if(strlen(normalized_text) < 100)) >= spelling_count / 2 as is_mostly_numeric,
            bool_and(case when normalized_text like '%.___' then regexp_full_match(normalized_text, '-?[1-9]\d{0,2}\.\d+') else false end)
                filter (where plain_kind = 'number' and contains(normalized_text, '.')) as has_ambiguous_points
        from parsed_spellings
        where is_kind_evidence
        group by column_id
    )

    select
        column_id,
        spelling,
        records,
        normalized_text,
        is_kind_evidence,
        plain_kind,
        plain_number,
        role in ('outcome', 'predictions') and {{ input.is_number }} as is_regression_target,
        case
            -- Class labels, entity keys and categorical codes keep their spelling, and so do the strings of a typed table if they are few.
            when not is_regression_target
                and (role in ('outcome', 'group') or is_categorical or not ({{ input.is_text }} or spelling_count > 20))
                then null
            when is_kind_evidence and is_mostly_numeric and (unparsed_count > 0 or (has_ambiguous_points and {{ input.separator is not none }}))
                then {{ headroom_normalize_typography('normalized_text') }}
        end as locale_text
    from parsed_spellings
    inner join input_columns using (column_id)
    left join column_profiles using (column_id)
{% endmacro %}


{# Infers each column's kind from the relation raw_values, a result of headroom_parse_spellings. Spellings with the same
   value_key are one value, and a null key is a missing value. #}
{% macro headroom_key_spellings(input, raw_values, input_columns) %}
    with raw_values as not materialized (
        select * from {{ raw_values }}
    ),

    input_columns as (
        {{ input_columns }}
    ),

    -- Numbers, dates and durations that are written in a locale's format, such as 1.234,5 or 31/01/2024.
    locale_values as materialized (
        {{ headroom_parse_locale_values(input, raw_values, 'input_columns', headroom_find_locale_formats(raw_values)) }}
    ),

    locale_formats as (
        select distinct column_id, reading from locale_values
    ),

    -- In a column with a locale format, a spelling that does not match the format has no kind.
    parsed_spellings as not materialized (
        select
            raw_values.* exclude (plain_kind, plain_number, locale_text),
            plain_text,
            locale_formats.reading,
            if(locale_formats.reading is null, raw_values.plain_kind, locale_values.plain_kind) as plain_kind,
            coalesce(locale_values.plain_number, raw_values.plain_number) as plain_number
        from raw_values
        left join locale_values using (column_id, spelling)
        left join locale_formats using (column_id)
    ),

    -- A few words among many numbers, such as "unknown" or "<50", do not make the column a category.
    inferred_kinds as (
        select column_id, plain_kind as inferred_kind
        from parsed_spellings
        where is_kind_evidence
        group by column_id, inferred_kind
        qualify inferred_kind is not null and {{ headroom_is_nearly_all(
            'count(*)', 'sum(records)',
            'sum(count(*)) over (partition by column_id)', 'sum(sum(records)) over (partition by column_id)'
        ) }}
    )

    select
        column_id,
        spelling,
        records,
        reading,
        coalesce(inferred_kind, 'category') as kind,
        case
            -- A date is in seconds since 1970, but in days if it is the outcome or a prediction of it.
            when plain_kind = kind then plain_number / if(kind = 'date' and is_regression_target, 86400, 1)
            when kind = 'number' then {{ headroom_parse_infinity('normalized_text') }}
        end as number,
        case
            when kind <> 'number' or number is null
                then coalesce(plain_text, {{ headroom_trim_text('spelling') if input.is_text else 'spelling' }})
        end as display_text,
        case
            when normalized_text = '' or (normalized_text = 'nan' and inferred_kind is not null and role <> 'outcome') then null
            -- Among class labels and categorical codes, "none" is a value and 3.10 differs from 3.1.
            when not is_kind_evidence and number is null and inferred_kind is not null and role <> 'outcome' and not is_categorical
                then null
            when number is null then {{ 'normalized_text' if input.is_text else 'spelling' }}
            when kind = 'number' and is_categorical and not regexp_full_match(normalized_text, '[+-]?\d+(\.0)?') then normalized_text
            when kind = 'number' then {{ headroom_format_canonical_number('coalesce(plain_text, normalized_text)', 'number') }}
            else number::varchar
        end as value_key
    from parsed_spellings
    inner join input_columns using (column_id)
    left join inferred_kinds using (column_id)
{% endmacro %}
