{% set input = headroom_get_input(ref('headroom_settings')) %}

with input_columns as (
    {{ headroom_select_input_columns(input) }}
),

keyed_spellings as (
    {{ headroom_key_spellings(input, ref('headroom_raw_values'), headroom_select_input_columns(input)) }}
),

merged_values as materialized (
    select
        column_id,
        value_key,
        min(kind) as kind,
        min(reading) as reading,
        min(number) as number,
        sum(records)::bigint as records,
        list(spelling) as spellings,
        arg_min(display_text, (-records, spelling)) filter (where display_text is not null) as modal_text
    from keyed_spellings
    group by column_id, value_key
),

ranked_values as (
    select
        *,
        (row_number() over value_order - 1)::integer as code,
        sum(records) over value_order - records / 2 as mid_rank
    from merged_values
    window value_order as (
        partition by column_id
        -- Integers past 2^53 can share one double.
        order by
            number nulls first,
            case when abs(number) >= 2 ** 53 then try_cast(value_key as bignum) end,
            case when number is null then lower(value_key) end nulls first,
            value_key
        rows unbounded preceding
    )
),

column_totals as (
    select column_id, count(*) as distinct_values, sum(records) as column_records
    from merged_values
    group by column_id
)

select
    column_id,
    code,
    case when value_key is not null then coalesce(modal_text, value_key) end as value,
    case when is_categorical then 'category' else kind end as kind,
    case when not is_categorical then number end as number,
    records,
    spellings,
    mid_rank / column_records as percentile_rank,
    case
        when is_categorical or not is_ordered or distinct_values <= 20 then code
        when ranked_values.number is null then 0
        else 1 + floor(10 * percentile_rank)::integer
    end as bin,
    reading
from ranked_values
inner join ({{ headroom_select_column_kinds() }}) as column_kinds using (kind)
inner join column_totals using (column_id)
inner join input_columns using (column_id)
