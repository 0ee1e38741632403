{% set settings, column_values, columns = ref('headroom_settings'), ref('headroom_values'), ref('headroom_columns') %}
{% set validation_share = headroom_get_counting_constant('held_out_share') %}

with encoded_rows as not materialized (
    select * from {{ ref('headroom_encoded_rows') }}
),

times as (
    select * from {{ ref('headroom_times') }}
),

{% if headroom_can_have_held_out() -%}
holdout_values as (
    {{ headroom_select_holdout_values(column_values, columns) }}
),

-- One held-out record holds out its whole entity.
training_entities as (
    select entity_id
    from encoded_rows
    inner join holdout_values using (held_out_code)
    group by entity_id
    having not case when entity_id is null then min(is_held_out) else max(is_held_out) end
),

holdout_flags as materialized (
    select held_out_code, is_held_out
    from holdout_values
    qualify case
        when min(is_held_out) over () = max(is_held_out) over ()
            then error('headroom_held_out: "' || name || '" is ' || is_held_out || ' for every record. Mark some, not all.')
        when not exists (select 1 from training_entities)
            {%- if headroom_get_setting('held_out') is none %}
            then error('headroom_test_records: every entity in headroom_group has a test record, which leaves none to learn from. '
                || 'To score more records of the same entities, leave headroom_group out.')
            {%- else %}
            then error('headroom_held_out: "' || name || '" marks a record of every entity in headroom_group, '
                || 'which leaves none to learn from. Mark whole entities.')
            {%- endif %}
        else true
    end
),
{%- else -%}
holdout_flags as (
    select null::integer as held_out_code, null::boolean as is_held_out limit 0
),
{%- endif %}

{% if headroom_get_setting('time') is not none -%}
-- For the split, every record of an entity has the entity's last time.
split_times as (
    select
        case when entity_id is null then time_code else max(time_code) over (partition by entity_id) end as time_code,
        records
    from encoded_rows
    where time_code is not null
),

tail_shares as (
    select time_code, sum(sum(records)) over (order by time_code desc) / sum(sum(records)) over () as tail_share
    from split_times
    group by time_code
),

-- In panel data most entities last to the end, so no cutoff leaves enough training records. The cutoff is then null.
time_cutoff as (
    select arg_min(time_code, (abs(tail_share - {{ validation_share }}), time_code)) as cutoff_code
    from tail_shares
    where tail_share < if((select has_group from {{ settings }}), {{ headroom_get_counting_constant('max_held_out_share') }}, 1)
),
{%- else -%}
time_cutoff as (
    select null::integer as cutoff_code
),
{%- endif %}

-- is_validation is null if neither headroom_held_out nor headroom_time decides. The split is then random.
grouped_rows as (
    select
        cell_id,
        outcome_id,
        outcome_number,
        entity_id,
        period,
        coalesce(is_held_out, time_code >= cutoff_code) as is_validation,
        sum(records)::bigint as records
    from encoded_rows
    cross join time_cutoff
    left join holdout_flags using (held_out_code)
    left join times using (time_code)
    group by all
),

entities as (
    select entity_id, bool_or(is_validation) as is_validation_entity
    from grouped_rows
    where entity_id is not null
    group by entity_id
),

numbered_rows as (
    select
        *,
        row_number() over (order by cell_id, outcome_id, outcome_number, entity_id, period, is_validation) as count_id
    from grouped_rows
)

select
    count_id,
    cell_id,
    outcome_id,
    outcome_number,
    entity_id,
    period,
    records,
    coalesce(
        records * coalesce(is_validation_entity, is_validation)::integer,
        {{ headroom_sample_binomial('records', validation_share, 'validation') }}
    ) as validation_records,
    records - validation_records as training_records,
    is_validation is null as is_random_split
from numbered_rows
left join entities using (entity_id)
