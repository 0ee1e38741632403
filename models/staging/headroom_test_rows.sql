{% do source('headroom', 'your_records') if headroom_is_standalone() %}
{% do headroom_declare_input_references() %}
{% set input = headroom_get_input(ref('headroom_settings')) %}
{% set raw_values, value_codes = ref('headroom_raw_values'), ref('headroom_value_codes') %}
{% set columns, features = ref('headroom_columns'), ref('headroom_features') %}
{#- As in the records, a few words among numbers are values without a number. #}
{% set max_unparsed_values = 3 %}

{% if not input.unlabelled_sql -%}
-- There is no test row without an outcome.
select
    0::bigint as row_number, 0::bigint as id, '' as outcome, []::integer[] as codes, []::double[] as numbers,
    0 as time_code, 0::double as time_number, 0 as entity_id, 0::bigint as records
limit 0
{%- else -%}
{% set encoded_columns = input.columns | selectattr('role', 'in', ['feature', 'time', 'group']) | list %}
{% set test_spellings = '(' ~ headroom_select_test_spellings(input, encoded_columns) ~ ')' %}
{% set spellings = '(' ~ headroom_combine_spellings(test_spellings, raw_values, columns) ~ ')' %}
{% set count = headroom_get_column_by_role(input, 'count') %}
with input_columns as (
    select column_id, name, role, distinct_values, feature_id
    from {{ columns }}
    left join (select column_id, feature_id from {{ features }}) as features using (column_id)
),

spellings as materialized (
    select * from {{ spellings }} as spellings
),

locale_values as materialized (
    {{ headroom_parse_locale_values(input, 'spellings', 'input_columns', headroom_find_locale_formats(spellings)) }}
),

known_spellings as (
    select column_id, unnest(spellings) as spelling, code, number from {{ value_codes }}
),

-- Spellings with the same number, or else the same text_key, are one value. The records' own numbers are kept.
keyed_spellings as (
    select
        column_id,
        spelling,
        is_parsed,
        spellings.records,
        code as known_code,
        case
            when not is_parsed then null
            when not is_new then known_spellings.number
            when coalesce(locale_values.plain_kind, spellings.plain_kind) = kind
                then coalesce(locale_values.plain_number, spellings.plain_number)
            when kind = 'number' then {{ headroom_parse_infinity('normalized_text') }}
        end as parsed_number,
        case
            when parsed_number is not null then null
            when normalized_text = '' or (is_parsed and not is_kind_evidence) then ''
            else regexp_replace({{ 'normalized_text' if input.is_text else 'spelling' }}, '^([+-]?\d+)\.0$', '\1')
        end as text_key
    from spellings
    left join known_spellings using (column_id, spelling)
    left join locale_values using (column_id, spelling)
),

matched_spellings as (
    select *, coalesce(known_code, min(known_code) over (partition by column_id, parsed_number, text_key)) as matched_code
    from keyed_spellings
),

-- A value that the records lack gets a code after theirs.
spelling_codes as materialized (
    select
        column_id,
        spelling,
        role,
        feature_id,
        parsed_number,
        text_key,
        coalesce(
            matched_code,
            distinct_values - 1 + dense_rank() over (partition by column_id, matched_code is null order by parsed_number, text_key)
        )::integer as code
    from matched_spellings
    inner join input_columns using (column_id)
    window new_values as (partition by column_id, matched_code is null)
    qualify case
        when
            is_parsed and matched_code is null and text_key <> ''
            and count(nullif(text_key, '')) over new_values > greatest({{ max_unparsed_values }}, count(parsed_number) over new_values)
            then error(
                'headroom_test_records: "' || name || '" holds "' || min(spelling) filter (where text_key <> '') over new_values
                || '", which is not a number, date or time as its values in the records are. Write both tables in one format.'
            )
        else true
    end
),

row_codes as (
    select
        row_number,
        list_sort(list({ 'feature_id': feature_id, 'code': code, 'number': parsed_number }) filter (where feature_id > 0)) as fields,
        min(code) filter (where role = 'time') as time_code,
        min(parsed_number) filter (where role = 'time') as time_number,
        min(code + 1) filter (where role = 'group' and text_key <> '') as entity_id
    from {{ test_spellings }} as test_spellings
    inner join spelling_codes using (column_id, spelling)
    group by row_number
),

test_rows as (
    select
        row_number,
        {{ headroom_select_test_id(input) }} as id,
        {{ 'p' ~ count.position if count else 1 }}::varchar as count_text,
        try_cast({{ headroom_normalize_count(input, 'count_text') }} as double) as records
    from {{ input.unlabelled_sql }}
)

select
    row_number,
    id,
    null::{{ headroom_infer_outcome_type(input, value_codes) }} as outcome,
    list_transform(fields, lambda field: field['code']) as codes,
    list_transform(fields, lambda field: field['number']) as numbers,
    time_code,
    time_number,
    entity_id,
    case
        when {{ headroom_is_valid_count('records') }} then records::bigint
        else error('headroom_test_records: "' || coalesce(count_text, '') || '" in row ' || row_number || ' is not a count of records.')
    end as records
from test_rows
inner join row_codes using (row_number)
order by row_number
{%- endif %}
