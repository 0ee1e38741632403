{% do source('headroom', 'your_records') if headroom_is_standalone() %}
{% do headroom_declare_input_references() %}
{% set input = headroom_get_input(ref('headroom_settings')) %}
{% set value_codes, features, outcome_scale = ref('headroom_value_codes'), ref('headroom_features'), ref('headroom_outcome_scale') %}
{% set encoded_rows = ref('headroom_encoded_rows') %}

{% if not input.id_column -%}
-- headroom_id is not set.
select
    0::bigint as row_number, 0::bigint as id, '' as outcome,
    cell_id, outcome_id, outcome_number, entity_id, time_code, held_out_code, records
from {{ encoded_rows }}
limit 0
{%- else -%}
{% set layout = headroom_get_bit_layout(features) %}
{% set outcome_type = headroom_infer_outcome_type(input, value_codes) %}
with raw_rows as materialized (
    select *, {{ headroom_has_outcome(input) }} and records > 0 as is_kept
    from ({{ headroom_select_numbered_rows(input) }}) as numbered_rows
),

kept_rows as (
    select *, [{{ headroom_repeat_per_word(layout, 'code_word#', 'code') }}] as codes
    from ({{ headroom_encode_rows(layout, input, 'raw_rows', value_codes, outcome_scale, ['row_number', 'outcome_value']) }}) as coded_rows
),

cells as (
    select cell_id, codes from {{ encoded_rows }}
    where is_first_of_cell
),

labels as (
    select code + 1 as outcome_id, value as label from {{ value_codes }}
    where column_id = {{ headroom_get_column_by_role(input, 'outcome').id }} and {{ not input.is_number }}
)

select
    row_number,
    id,
    {{ 'outcome_value' if input.is_number else 'label' }}::{{ outcome_type }} as outcome,
    cell_id,
    outcome_id,
    outcome_number,
    entity_id,
    time_code,
    held_out_code,
    records
from raw_rows
left join kept_rows using (row_number)
left join cells using (codes)
left join labels using (outcome_id)
-- The id can be a column of the test records only, and Spark's counts have it empty.
where exists (select 1 from raw_rows as identified_rows where identified_rows.id is not null)
{%- endif %}
