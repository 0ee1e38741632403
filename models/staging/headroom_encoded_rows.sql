{% set input = headroom_get_input(ref('headroom_settings')) %}
{% set layout = headroom_get_bit_layout(ref('headroom_features')) %}

with encoded_rows as (
    {{ headroom_encode_rows(
        layout, input, ref('headroom_raw_row_counts'), ref('headroom_value_codes'), ref('headroom_outcome_scale'), ['records']
    ) }}
)

select
    dense_rank() over by_cell as cell_id,
    row_number() over by_cell = rank() over by_cell as is_first_of_cell,
    case when is_first_of_cell then [{{ headroom_repeat_per_word(layout, 'code_word#', 'code') }}] end as codes,
    case when is_first_of_cell then [{{ headroom_repeat_per_word(layout, 'bin_word#') }}] end as bins,
    outcome_id,
    outcome_number,
    entity_id,
    time_code,
    held_out_code,
    candidate_codes,
    segment_codes,
    records
from encoded_rows
window by_cell as (order by {{ headroom_repeat_per_word(layout, 'code_word#', 'code') }})
