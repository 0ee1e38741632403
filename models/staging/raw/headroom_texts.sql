{% do source('headroom', 'your_records') if headroom_is_standalone() %}
{% do headroom_declare_input_references() %}
{% set input = headroom_get_input(ref('headroom_settings')) %}
{% set features, test_rows = ref('headroom_features'), ref('headroom_test_rows') %}

with text_columns as (
    select column_id, name, has_words, dimensions from {{ ref('headroom_columns') }}
    where has_words or is_unstructured
),

column_values as (
    select column_id, code, value, false as is_new from {{ ref('headroom_value_codes') }}
    semi join text_columns using (column_id)
    {% if input.unlabelled_sql -%}
    union all
    -- The values that only the test rows without an outcome have.
    select column_id, codes[feature_id] as code, nullif(min({{ headroom_trim_text('spelling') }}), ''), true
    from ({{ headroom_select_test_spellings(input, input.columns | selectattr('role', 'eq', 'feature') | list) }}) as test_spellings
    semi join text_columns using (column_id)
    inner join {{ features }} using (column_id)
    inner join {{ test_rows }} using (row_number)
    where codes[feature_id] >= distinct_values
    group by column_id, code
    {%- endif %}
),

split_values as (
    select
        *,
        case when has_words then left(value, {{ headroom_get_text_constant('max_characters') }}) end as text,
        case when not has_words then {{ headroom_split_numbers('value') }} end as items
    from column_values
    inner join text_columns using (column_id)
)

select
    column_id,
    code,
    text,
    {{ headroom_split_words('text') }} as words,
    case
        when is_new and len(items) <> dimensions
            then error('headroom_test_records: "' || name || '" holds a list of ' || len(items) || ' numbers, and those of the '
                || 'records have ' || dimensions || '. Embed both tables with one model.')
        else try_cast(items as float[])
    end as numbers
from split_values
