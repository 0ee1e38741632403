{# How a spelling, the raw text of a value, is normalized and parsed. #}

{# Twice as fast as trim() with a list of characters. #}
{% macro headroom_trim_text(text) -%}
    regexp_replace({{ text }}, '^[ \t\n\r\xa0]+|[ \t\n\r\xa0]+$', '', 'g')
{%- endmacro %}


{% macro headroom_normalize_text(text) -%}
    lower(nfc_normalize(replace({{ headroom_trim_text(text) }}, chr(160), ' ')))
{%- endmacro %}


{# Typographic digits, signs and spaces replaced by their ASCII forms. #}
{% macro headroom_normalize_typography(text) -%}
    trim(regexp_replace(translate({{ text }}, '０１２３４５６７８９．，－−–’', '0123456789.,---'''), '[\s\pZ]+', ' ', 'g'))
{%- endmacro %}


{# The markers of a missing value. With among_classes, those that can also be a class label are omitted. #}
{% macro headroom_get_missing_markers(among_classes=false) %}
    {{ return([
        '', '?', '.', 'na', 'n/a', '#n/a', '<na>', 'nan', 'null', '(null)', '\\n',
        '#div/0!', '#value!', '#ref!', '#num!', '#null!', '#name?',
    ] + ([] if among_classes else ['-', '--', '–', '—', 'nat', 'none'])) }}
{% endmacro %}


{% macro headroom_is_placeholder(normalized_text) -%}
    {{ normalized_text }} in ({{ headroom_quote_literals(headroom_get_missing_markers()) }})
{%- endmacro %}


{% macro headroom_parse_number(normalized_text) -%}
    case
        when not contains({{ normalized_text }}, '_') and isfinite(try_cast({{ normalized_text }} as double))
            then try_cast({{ normalized_text }} as double)
    end
{%- endmacro %}


{# Seconds since 1970 of an ISO month, date or timestamp; without a zone it counts as UTC. #}
{% macro headroom_parse_timestamp(normalized_text) -%}
    case
        when regexp_full_match({{ normalized_text }}, '\d{4}-\d\d') then epoch(try_cast({{ normalized_text }} || '-01' as timestamp))
        {#- A cast to timestamp would drop the offset, and one to timestamptz reads a bare time as local. #}
        when regexp_matches({{ normalized_text }}, '^\d{4}-.*:\d\d(\.\d+)? ?[+-]\d\d(:?\d\d)*$')
            then epoch(try_cast(upper(replace(replace({{ normalized_text }}, ' +', '+'), ' -', '-')) as timestamptz))
        when regexp_matches({{ normalized_text }}, '^\d{4}-\d\d?-\d') then epoch(try_cast(upper({{ normalized_text }}) as timestamp))
    end
{%- endmacro %}


{% macro headroom_parse_time_of_day(normalized_text) -%}
    case
        when regexp_full_match({{ normalized_text }}, '\d\d?:\d\d(:\d\d(\.\d+)?)?') then epoch(try_cast({{ normalized_text }} as time))
    end
{%- endmacro %}


{% macro headroom_parse_infinity(normalized_text) -%}
    case
        when {{ normalized_text }} in ('inf', '+inf', 'infinity', '+infinity', '∞') then 'inf'::double
        when {{ normalized_text }} in ('-inf', '-infinity', '-∞') then '-inf'::double
    end
{%- endmacro %}


{# A relation's rows, with the plain_kind and plain_number of a text that is in no locale format. #}
{% macro headroom_add_parsed_value(relation, text) -%}
    with parse_attempts as materialized (
        select
            *,
            {{ headroom_parse_number(text) }} as amount,
            case when amount is null then {{ headroom_parse_timestamp(text) }} end as epoch_seconds,
            case when amount is null then {{ headroom_parse_time_of_day(text) }} end as time_of_day
        from {{ relation }}
    )
    select
        * exclude (amount, epoch_seconds, time_of_day),
        case when amount is not null then 'number' when epoch_seconds is not null then 'date' when time_of_day is not null then 'time' end as plain_kind,
        coalesce(amount, epoch_seconds, time_of_day) as plain_number
    from parse_attempts
{%- endmacro %}


{# Whether the exceptions in a column are negligible: a few of many spellings, or one record in 100. #}
{% macro headroom_is_nearly_all(spellings, records, total_spellings, total_records) -%}
    (
        {{ total_spellings }} - {{ spellings }} <= if({{ total_spellings }} > 23, greatest(3, {{ total_spellings }} // 20), 0)
        or (
            {{ total_records }} - {{ records }} <= greatest(1, {{ total_records }} // 100)
            and {{ records }} >= 10 and {{ spellings }} > 0.75 * {{ total_spellings }}
        )
    )
{%- endmacro %}


{# One text for all spellings of a number. Long integers and zero-padded codes keep their digits. #}
{% macro headroom_format_canonical_number(normalized_text, number) -%}
    case
        when regexp_full_match({{ normalized_text }}, '0\d+') then {{ normalized_text }}
        when {{ number }} <> floor({{ number }}) then {{ number }}::varchar
        when abs({{ number }}) < 1e15 then {{ number }}::bigint::varchar
        when regexp_full_match({{ normalized_text }}, '[+-]?\d+(\.0*)?') then regexp_replace({{ normalized_text }}, '^\+|\.0*$', '', 'g')
        else {{ number }}::varchar
    end
{%- endmacro %}


{# Whether text that the user typed, or that their model wrote, names the class `outcome`. #}
{% macro headroom_match_class(text, outcome) -%}
    ({{ headroom_normalize_text(text) }} = {{ headroom_normalize_text(outcome) }} or (
        try_cast({{ text }} as double) = try_cast({{ outcome }} as double)
        {#- Different integers past 2^53 can share a double. Only hugeint parses an exponent, and only bignum over 38 digits. #}
        and (abs(try_cast({{ text }} as double)) < pow(2, 53) or coalesce(
            try_cast({{ text }} as hugeint) = try_cast({{ outcome }} as hugeint),
            try_cast({{ text }} as bignum) = try_cast({{ outcome }} as bignum),
            true
        ))
    ))
{%- endmacro %}


{# The same, for any of a list of spellings. #}
{% macro headroom_match_class_in_list(spellings, outcome) -%}
    list_bool_or(list_transform({{ spellings }}, lambda given_text: {{ headroom_match_class('given_text', outcome) }}))
{%- endmacro %}


{% macro headroom_is_named_like_a_key(name) -%}
    regexp_matches({{ name }}, '(?i:(^|[^a-z])(id|uuid|guid|key|index|idx|rowid)$|^id[^a-z]|^unnamed|^__index_level_)|[a-z](Id|ID)$')
{%- endmacro %}
