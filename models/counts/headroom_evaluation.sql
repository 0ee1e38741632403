{% set held_out_share = headroom_get_counting_constant('held_out_share') %}

with settings as (
    select * from {{ ref('headroom_settings') }}
),

times as (
    select * from {{ ref('headroom_times') }}
),

outcomes as (
    select * from {{ ref('headroom_outcomes') }}
),

holdout_values as (
    {{ headroom_select_holdout_values(ref('headroom_values'), ref('headroom_columns')) }}
),

time_counts as (
    select time_code, value, is_held_out is true as is_held_out, records, flag_records
    from (
        select
            time_code,
            held_out_code,
            sum(records) as records,
            sum(if(outcome_id = (select outcome_id from outcomes where is_flag), records, 0)) as flag_records
        from {{ ref('headroom_encoded_rows') }}
        where {{ headroom_has_evaluation_setting() }}
        group by time_code, held_out_code
    ) as code_counts
    left join holdout_values using (held_out_code)
    left join times using (time_code)
),

tail_shares as (
    select time_code, value, sum(sum(records)) over (order by time_code desc) / sum(sum(records)) over () as tail_share
    from time_counts
    group by time_code, value
),

predicted_times as (
    select min(time_code) as first_predicted_code from {{ ref('headroom_prediction_counts') }}
    semi join (select time_code from times where value is not null) as known_times using (time_code)
    having sum(records) >= {{ headroom_get_constant('min_records') }}
),

-- The latest records start with the user's predictions if those cover only later records, and else with the latest fifth.
latest_start as (
    select
        coalesce(
            min(time_code) filter (
                where time_code = first_predicted_code and tail_share <= {{ headroom_get_counting_constant('max_held_out_share') }}
            ),
            arg_min(time_code, (abs(tail_share - {{ held_out_share }}), time_code))
        ) as latest_start_code
    from tail_shares
    left join predicted_times on true
    where value is not null and tail_share < 1
),

marked_span as (
    select min(time_code) as first_marked_code, max(time_code) as last_marked_code from time_counts
    where is_held_out and value is not null
),

-- Marked records form a period only if more of the others precede them than lie among them. A random test set does not.
marked_start as (
    select any_value(first_marked_code) as marked_start_code
    from time_counts
    cross join marked_span
    where not is_held_out and time_code <= last_marked_code
    having sum(if(time_code < first_marked_code, records, -records)) > 0
),

selection as (
    select
        case when has_held_out then 'held_out' when has_time then 'latest_records' else 'random_folds' end as evaluation,
        if(has_held_out, marked_start_code, latest_start_code) as start_code,
        (select list(held_out_code order by held_out_code) from holdout_values where is_held_out) as held_out_codes
    from settings
    cross join latest_start
    left join marked_start on true
),

evaluation_times as (
    select
        time_code,
        value,
        start_code,
        sum(records) as time_records,
        sum(flag_records) as time_flag_records,
        floor(4 * (sum(time_records) over (order by time_code nulls first) - time_records / 2) / sum(time_records) over ()) as quarter_index
    from time_counts
    cross join selection
    where if(evaluation = 'held_out', is_held_out, time_code >= start_code)
    group by time_code, value, start_code
),

quarters as (
    select min(time_code) as quarter_start_code from evaluation_times
    where time_code >= start_code
    group by quarter_index
),

totals as (
    select
        sum(time_records) as selected_records,
        sum(time_flag_records) as selected_flag_records,
        arg_min(value, time_code) as first_time,
        arg_max(value, time_code) as last_time
    from evaluation_times
)

select
    selection.*,
    (select coalesce(list(quarter_start_code order by quarter_start_code), []) from quarters) as quarter_start_codes,
    coalesce(selected_records, (select sum(records) from outcomes))::bigint as evaluation_records,
    coalesce(selected_flag_records, (select records from outcomes where is_flag))::bigint as evaluation_flag_records,
    first_time,
    last_time
from selection
cross join totals
