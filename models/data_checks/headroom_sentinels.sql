{#- Surveys use several adjacent codes, such as 9997 to 9999. Each group is compared with the next 10 distinct values. #}
{%- set max_sentinel_values = 5 %}
{%- set sentinel_neighbours = 10 %}
{#- The digits of a conventional code: 99, 9998, 999.9, 8888. #}
{%- set sentinel_digits = '9+[6-9]|6{3,}|7{3,}|8{3,}' %}
{#- A value is repeated at 3 records. It is a spike at 5 times its neighbours' median count, among 20 or more distinct values. #}
{%- set min_sentinel_records = 3 %}
{%- set spike_ratio = 5 %}
{%- set min_continuous_values = 20 %}
{#- The gap to the other values, in units of their range. A conventional code needs less. #}
{%- set min_gap_ranges = 1 %}
{%- set min_code_gap_ranges = 0.25 %}
{#- The same gap, in units of the neighbours' spacing, which is wide in a heavy tail or a price list. #}
{%- set min_gap_spacings = 50 %}
{%- set min_code_gap_spacings = 10 %}
{%- set min_negative_gap_spacings = 3 %}

with outcome_column as (
    select column_id, name, is_date from {{ ref('headroom_columns') }}
    where role = 'outcome' and (select is_number from {{ ref('headroom_settings') }})
),

outcome_values as (
    select code, value, is_date, number, records
    from {{ ref('headroom_values') }}
    inner join outcome_column using (column_id)
),

value_counts as (
    select count(*) as value_count from outcome_values
),

middle as (
    select number as middle_number from outcome_values cross join value_counts
    where code = value_count // 2
),

-- The extreme values of each tail, from the outermost (depth 1) to the middle at most.
tails as materialized (
    select
        *,
        if(direction = 1, value_count - code, code + 1) as depth,
        replace(regexp_replace(abs(number)::varchar, '\.0$', ''), '.', '') as digits
    from outcome_values
    cross join value_counts
    cross join middle
    cross join (values (1), (-1)) as directions (direction)
    where depth <= {{ max_sentinel_values + sentinel_neighbours }} and direction * (number - middle_number) >= 0
),

-- A candidate is the outermost value of a tail, or the outermost few.
candidates as (
    select
        direction,
        depth,
        number,
        value_count,
        middle_number,
        avg(records) over outward as mean_records,
        bool_and(regexp_full_match(digits, '{{ sentinel_digits }}')) over outward as has_code_digits,
        bool_and(number < 0 and number = floor(number)) over outward as is_negative_integer,
        bool_or(number = 0 and not is_date) over outward as has_zero,
        first(number) over inward as next_number,
        abs(last(number) over inward - next_number) / nullif(count(*) over inward - 1, 0) as spacing,
        median(records) over inward as neighbour_records,
        avg((digits like '%9')::integer) over inward > 0.5 as is_price_list
    from tails
    window
        outward as (partition by direction order by depth),
        inward as (partition by direction order by depth rows between 1 following and {{ sentinel_neighbours }} following)
),

gaps as (
    select
        *,
        abs(number - next_number) / spacing as gap_spacings,
        -- The range is extrapolated from this half of the values, since the other tail may hold a sentinel too.
        abs(number - next_number) / (2 * abs(next_number - middle_number)) as gap_ranges,
        mean_records >= {{ min_sentinel_records }} as is_repeated,
        value_count >= {{ min_continuous_values }} as is_continuous,
        is_continuous and mean_records >= {{ spike_ratio }} * neighbour_records as is_spike
    from candidates
    where depth <= {{ max_sentinel_values }} and spacing > 0 and not has_zero
),

sentinel_depths as (
    select direction, max(depth) as max_depth
    from gaps
    where
        (is_repeated and gap_ranges > {{ min_gap_ranges }} and (is_spike or gap_spacings > {{ min_gap_spacings }}))
        or (
            has_code_digits and not is_price_list
            and gap_ranges > if(is_repeated, {{ min_code_gap_ranges }}, {{ min_gap_ranges }})
            and (is_spike or gap_spacings > {{ min_code_gap_spacings }})
        )
        or (
            is_repeated and is_continuous and is_negative_integer and direction = -1 and next_number >= 0
            and (is_spike or gap_spacings > {{ min_negative_gap_spacings }})
        )
    group by direction
)

-- The outcome is not a feature, so the details name its column.
select
    'sentinel' as kind,
    'sentinels' as detector,
    null::integer as feature_id,
    null::integer as other_feature_id,
    struct_pack(column_name := name, sentinel_values := list(value order by code), record_count := sum(records)) as details
from tails
inner join sentinel_depths using (direction)
cross join outcome_column
where depth <= max_depth
group by name
