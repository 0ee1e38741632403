{% set column_values, columns = ref('headroom_values'), ref('headroom_columns') %}

{% if headroom_get_setting('time') is none -%}
-- headroom_time is not set.
select null::integer as time_code, null::varchar as value, null::integer as period
limit 0
{%- else -%}
with times as (
    select
        code as time_code,
        value,
        percentile_rank,
        case
            when not is_ordered
                then error('headroom_time: "' || name || '" must hold dates or numbers, but holds text such as "'
                    || max(value) over () || '".')
            when count(number) over () < 2
                then error('headroom_time: "' || name || '" has a single value, so no records are later than others.')
            else number
        end as number
    from {{ column_values }}
    inner join {{ columns }} using (column_id)
    where role = 'time'
),

-- Records without a time form the first period.
binned_times as (
    select
        *,
        case
            when number is null then null
            when count(number) over () <= {{ headroom_get_counting_constant('max_single_periods') }} then time_code
            else floor({{ headroom_get_counting_constant('periods') }} * percentile_rank)
        end as time_bin
    from times
)

select
    time_code,
    case when number is not null then value end as value,
    dense_rank() over (order by time_bin nulls first)::integer as period
from binned_times
{%- endif %}
