{% set missing_test_columns = headroom_get_input(ref('headroom_settings')).get('missing_test_columns', []) %}

with columns as (
    select * from {{ ref('headroom_columns') }}
),

field_widths as (
    select
        *,
        {{ headroom_count_bits('distinct_values') }} as code_bits,
        {{ headroom_count_bits('bins') }} as bin_bits
    from columns
    qualify case
        when is_feature and list_contains({{ headroom_quote_array(missing_test_columns) }}, name)
            then error('headroom_test_records: the table has no column "' || name || '". Add it, or list it in headroom_exclude.')
        when is_segment and is_private
            then error('headroom_segments: "' || name || '" holds identifiers or free text. Name a column of categories, numbers or dates.')
        when bool_or(role = 'group' and distinct_values = 1) over ()
            then error('headroom_group: the column is the same for every record. Name one that tells entities apart.')
        when bool_or(is_feature) over () then is_feature
        else error(
            'headroom_features: every other column is a row identifier, or holds codes that seldom repeat. '
            || 'To use one all the same, list it in headroom_features.'
        )
    end
),

field_offsets as (
    select
        *,
        {{ headroom_compute_field_end('code_bits') }} - code_bits as code_start,
        {{ headroom_compute_field_end('bin_bits') }} - bin_bits as bin_start
    from field_widths
)

select
    row_number() over (order by column_id)::integer as feature_id,
    name as feature,
    column_id,
    kind,
    is_ordered,
    is_numeric,
    is_date,
    is_unstructured,
    has_words,
    distinct_values,
    bins < distinct_values as is_binned,
    is_named_like_a_key,
    code_start // 64 + 1 as code_word,
    code_start % 64 as code_shift,
    code_bits,
    bin_start // 64 + 1 as bin_word,
    bin_start % 64 as bin_shift,
    bin_bits
from field_offsets
order by feature_id
