{% do source('headroom', 'your_records') if headroom_is_standalone() %}
{% do headroom_declare_input_references() %}
{% set input = headroom_get_input(ref('headroom_settings')) %}
{#- A join to a related table may reorder the rows. #}
{% set input = dict(input, **input.get('unjoined', {})) %}
{% set value_codes, features, outcome_scale = ref('headroom_value_codes'), ref('headroom_features'), ref('headroom_outcome_scale') %}
{#- With a time or a held-out column the scores are not from random folds, and counted rows have no order of records. #}
{% set is_applicable = not input.columns | selectattr('role', 'in', ['time', 'held_out', 'count']) | list %}

{% if is_applicable and headroom_is_building() and headroom_has_autocorrelated_outcome(input) -%}
{% set layout = headroom_get_bit_layout(features) %}
with raw_rows as (
    select *, {{ headroom_has_outcome(input) }} as is_kept
    from ({{ headroom_select_leading_rows(input, headroom_get_grain_columns(input)) }}) as input_rows
),

leading_rows as materialized (
    select *, [{{ headroom_repeat_per_word(layout, 'code_word#', 'code') }}] as codes
    from ({{ headroom_encode_rows(layout, input, 'raw_rows', value_codes, outcome_scale, ['row_index']) }}) as encoded_rows
),

cells as materialized (
    select cell_id, codes from {{ ref('headroom_encoded_rows') }}
    semi join leading_rows using (codes)
    where is_first_of_cell
),

cell_sizes as (
    select cell_id, sum(records) as cell_records from {{ ref('headroom_encoded_rows') }}
    semi join cells using (cell_id)
    group by cell_id
)

select
    row_number() over (order by row_index) - 1 as row_index,
    cell_id,
    outcome_id,
    outcome_number,
    entity_id,
    count(*) over (partition by cell_id) = cell_records as is_cell_complete
from leading_rows
inner join cells using (codes)
inner join cell_sizes using (cell_id)
{%- else -%}
-- The row-order check does not apply, or the outcomes of adjacent rows are independent.
select null::bigint as row_index, cell_id, outcome_id, outcome_number, entity_id, false as is_cell_complete
from {{ ref('headroom_encoded_rows') }}
limit 0
{%- endif %}
