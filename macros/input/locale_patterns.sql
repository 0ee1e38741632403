{# Patterns for numbers, dates and durations in locale formats. Every argument is text from headroom_normalize_text. #}

{# Any single non-ASCII character counts as a currency, so no result depends on the code page. #}
{% macro headroom_get_currency_pattern() -%}
    [a-z]{0,3}\p{Sc}|[^\x00-\x7f]|(?:usd|eur|gbp|chf|jpy|cny|inr|cad|aud|sek|nok|dkk|pln|czk|huf|brl|mxn|zar|rs|kr)\.?
{%- endmacro %}


{# "-$1,200.50" or "(12,5 kg)", as a struct. Its digits are blank if the text is no amount. #}
{% macro headroom_split_amount(text) -%}
    {%- set prefix = headroom_get_currency_pattern() ~ '|\\pL{1,3}\\.? |\\pL{2,3}\\.?' -%}
    {%- set digits = "[.,]?\\d(?:[\\d.,'' ]*\\d)?(?:e[-+]?\\d+)?" -%}
    {%- set suffix = '(?:[\\pL$%]|[^\\x00-\\x7f])[^\\d ()-]{0,11}[23]?(?: \\pL+)?' -%}
    {#- Most amounts are digits only, and skip the costly pattern. #}
    case when regexp_full_match({{ text }}, '[\d.,]*\d') then
        {'outer_sign': '', 'prefix': '', 'inner_sign': '', 'digits': {{ text }}, 'suffix': '', 'last_sign': ''}
    else regexp_extract(
        {#- Accountants write zero as "$ -", and shops write whole prices as "12,-". #}
        regexp_replace(
            regexp_replace({{ text }}, '^({{ headroom_get_currency_pattern() }}) ?-$|^- ?({{ headroom_get_currency_pattern() }})$', '\1\2 0'),
            '(\d)(?:[.,]-+|\.$)', '\1'
        ),
        '^([-+(]?) ?({{ prefix }})? ?([-+(]?) ?({{ digits }})\)? ?({{ suffix }})?\)?(-?)$',
        ['outer_sign', 'prefix', 'inner_sign', 'digits', 'suffix', 'last_sign']
    ) end
{%- endmacro %}


{# The power of ten in "1.2k" or "$3 million"; null for any other suffix. #}
{% macro headroom_parse_scale_suffix(suffix) -%}
    map {'k': 3, 'm': 6, 'mn': 6, 'million': 6, 'b': 9, 'bn': 9, 'billion': 9}[{{ suffix }}]
{%- endmacro %}


{# Whether digits are a number with this decimal mark, and the other mark as the separator of thousands or lakhs. #}
{% macro headroom_match_decimal_mark(digits, mark) -%}
    {%- set other = ',' if mark == '.' else '.' -%}
    regexp_full_match(
        {{ digits }},
        '(\d*|[1-9]\d{0,2}([{{ other }}'' ]\d{3})+|[1-9]\d?([{{ other }}]\d\d)+[{{ other }}]\d{3})([{{ mark }}]\d+)?(e[-+]?\d+)?'
    )
{%- endmacro %}


{# A cheap necessary condition for a date or a time of day. #}
{% macro headroom_match_date_outline(text) -%}
    regexp_matches({{ text }}, '\d:\d|\d[-/.年년] ?\d+[-/.月월]|\d[-/]\d|\pL{3}.*\d\d$|^\d{8}[t_ ]\d{4}')
{%- endmacro %}


{# A timestamp rewritten so that its time follows its date and has colons. Other text is unchanged. #}
{% macro headroom_normalize_timestamp(text) -%}
    {%- set rewrites = [
        ['ISO 8601 basic format: 20240101t123456', '^(\\d{4})(\\d\\d)(\\d\\d)[t_ ](\\d\\d)(\\d\\d)(\\d\\d)', '\\1-\\2-\\3 \\4:\\5:\\6'],
        ['the same without seconds', '^(\\d{4})(\\d\\d)(\\d\\d)t(\\d\\d)(\\d\\d)', '\\1-\\2-\\3 \\4:\\5'],
        ['Oracle and Db2: 01-jan-24 12.34.56', '([-/.\\pL]\\d{2,4})[ -](\\d\\d?)\\.(\\d\\d)\\.(\\d\\d)', '\\1 \\2:\\3:\\4'],
        ['ctime: mon jan 1 12:34:56 utc 2024', ' (\\d\\d?:\\d\\d:[\\d.]+(?: [ap]m)?(?: [a-z]+| [+-]\\d{4})?) (\\d{4})\\b', ' \\2 \\1'],
        ['a fraction of a second, cut to microseconds', '(:\\d\\d:\\d\\d)[.,](\\d{1,6})\\d*', '\\1.\\2'],
        ['a zone name after the offset: +0100 (cet)', '([+-]\\d{4}) \\([^)]*\\)$', '\\1'],
    ] -%}
    {{ 'regexp_replace(' * rewrites | length }}{{ text }}
    {%- for description, pattern, replacement in rewrites %},
        '{{ pattern }}', '{{ replacement }}') /* {{ description }} */
    {%- endfor %}
{%- endmacro %}


{# "31/01/2024 5:40 pm +0100", as a struct. Any of its parts may be blank. #}
{% macro headroom_split_timestamp(text) -%}
    regexp_extract(
        {{ headroom_normalize_timestamp(text) }},
        '^(.*?)(?:(?:^|[ t,:]+| at )(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\.?)?) ?(?:z|utc|[a-z]{2,3}t)? ?([+-]\d\d:?\d\d)?)?$',
        ['calendar', 'clock', 'zone']
    )
{%- endmacro %}


{% macro headroom_parse_clock_time(clock) -%}
    try_strptime(
        regexp_replace({{ clock }}, ' ?([ap])\.?m\.?', '\1m'),
        ['%H:%M', '%H:%M:%S', '%H:%M:%S.%f', '%I:%M%p', '%I:%M:%S%p', '%I:%M:%S.%f%p']
    )::time
{%- endmacro %}


{# A numeric date, parsed in the order dmy, mdy or ymd. Dots need full-width fields, so that version 1.2.10 is no date. #}
{% macro headroom_parse_numeric_date(calendar, date_order) -%}
    {%- set fields = "trim(regexp_replace(" ~ calendar ~ ", '\\D+', ' ', 'g'))" -%}
    case
        when regexp_full_match({{ calendar }}, '\d{4}([-/.年년] ?\d\d?)([-/.月월] ?\d\d?)[.日일]?') then try_strptime({{ fields }}, '%Y %m %d')
        when regexp_full_match({{ calendar }}, '\d\d?/\d{4}') then try_strptime({{ fields }}, '%m %Y')
        when not regexp_full_match({{ calendar }}, '\d\d?[-/]\d\d?[-/]\d\d|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}\.?|\d\d\.\d\d\.\d\d') then null
        when {{ date_order }} = 'dmy' then try_strptime({{ fields }}, ['%d %m %y', '%d %m %Y'])
        when {{ date_order }} = 'mdy' then try_strptime({{ fields }}, ['%m %d %y', '%m %d %Y'])
        when regexp_matches({{ calendar }}, '^\d\d\D') then try_strptime({{ fields }}, '%y %m %d')
    end::date
{%- endmacro %}


{# "31 jan 2024", "monday, march 5th, 2024", "3. märz 2024" or "dec-2015". #}
{% macro headroom_parse_textual_date(calendar) -%}
    {%- set months = [
        'january januari janvier janeiro enero gennaio janner', 'february februari fevrier fevereiro febrero febbraio',
        'march mars marzo marco maart mrt mrz', 'april aprile avril abril', 'may mayo maio maggio mei', 'june juni junio junho juin giugno',
        'july juli julio julho juillet luglio', 'augustus aout agosto', 'september septembre septiembre setembro settembre',
        'october octobre octubre oktober outubro ottobre', 'november novembre novembro noviembre',
        'december decembre dezember dezembro diciembre dicembre',
    ] -%}
    list_transform([regexp_extract(
        strip_accents({{ calendar }}),
        '^(?:[a-z]+\.?,? )??(\d\d?)?(?:st|nd|rd|th|er)?[-/. ]*(?:de |of )?([a-z]{3,})[-/., ]*(?:(\d\d?)(?:st|nd|rd|th)?[-/, ]+)?(?:de )?(\d+)$',
        ['day_before', 'month', 'day_after', 'year']
    )], lambda part: try_strptime(
        {#- "jan 24" could be a day or a month, so a month alone needs its whole year. #}
        coalesce(nullif(part['day_before'] || part['day_after'], ''), if(length(part['year']) = 4, '1', null))
        || ' ' || list_position(list_transform({{ headroom_quote_array(months) }}, lambda names: contains(' ' || names, ' ' || part['month'])), true)
        || ' ' || part['year'],
        ['%d %m %y', '%d %m %Y']
    ))[1]::date
{%- endmacro %}


{# Seconds in "1 days 15:34:09", "1 day, 2:03:04", "36:10:05", "2h 30m" or "p1dt2h". #}
{% macro headroom_parse_duration(text) -%}
    case
        when regexp_full_match({{ text }}, 'p(\d+d)?(t[\d.hms]+)?') then epoch(try_cast(translate({{ text }}, 'tp', ' ') as interval))
        when regexp_matches({{ text }}, '^-?\d+(:\d\d?:|:\d\d|(\.\d+)? ?[ywdhms])')
            then epoch(try_cast(regexp_replace({{ text }}, ', | \+', ' ', 'g') as interval))
    end
{%- endmacro %}
