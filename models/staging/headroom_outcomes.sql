{% set input = headroom_get_input(ref('headroom_settings')) %}

-- For the data checks and for stratified sampling, a numeric outcome has two classes: its lower and its upper half.
with classes as (
    select
        coalesce((number > halfway)::integer, code) as code,
        case when halfway is null then min(value) end as value,
        sum(records)::bigint as records
    from {{ ref('headroom_values') }}
    cross join {{ ref('headroom_outcome_scale') }}
    where column_id = {{ headroom_get_column_by_role(input, 'outcome').id }}
    group by 1, halfway
),

-- The positive class is that of headroom_flag, by its exact spelling if several match. The default is the rarest class.
positive_class as (
    select arg_min(code, (value <> {{ headroom_quote_literal(input.flag and input.flag.text) }}, records, code)) as positive_code
    from classes
    where {{ headroom_is_flag(input.flag, 'value') if input.flag else 'value is not null' }}
)

select
    code + 1 as outcome_id,
    value as outcome,
    records,
    records / sum(records) over () as share,
    code is not distinct from positive_code as is_flag
from classes
cross join positive_class
order by outcome_id
