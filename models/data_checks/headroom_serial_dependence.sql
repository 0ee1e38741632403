{#- A feature with less autocorrelation does not tell a model which rows are adjacent. #}
{%- set min_feature_autocorrelation = 0.3 %}
{#- Both autocorrelations must be this many standard errors above 0, since the largest of up to 500 features is taken. #}
{%- set min_z_score = 4 %}
{#- A sort key may have this share of its changes out of order, as where sorted files are concatenated. #}
{%- set max_unsorted_share = 0.02 %}
{#- A counter, such as elapsed seconds, takes nearly all its steps within a tenth of the median step. #}
{%- set min_regular_step_share = 0.8 %}
{%- set step_tolerance = 0.1 %}
{#- Rows are compared within sections, which removes the trend that sorting by an unused column leaves. The count is
    fractional so that sections do not coincide with runs of equal length. #}
{%- set section_count = 7.3 %}
{%- set outcome_column_id = 0 %}
{%- set layout = headroom_get_bit_layout(ref('headroom_features')) %}

with recursive leading_rows as not materialized (
    select * from {{ ref('headroom_leading_rows') }}
),

columns as (
    select
        feature_id as column_id, is_ordered, is_date, distinct_values,
        not is_ordered or is_named_like_a_key as is_nominal
    from {{ ref('headroom_features') }}
    -- A text that never recurs would pass for a sort key.
    where not is_unstructured
    union all by name
    select {{ outcome_column_id }} as column_id, is_number as is_ordered, not is_number as is_nominal from {{ ref('headroom_settings') }}
),

sampled_rows as materialized (
    select
        *,
        row_number() over (order by row_index) as position,
        floor({{ section_count }} * percent_rank() over (order by row_index)) as section,
        if(has_duplicates, cell_id, entity_id) as cluster_id
    from leading_rows
    cross join (select has_duplicates from {{ ref('headroom_duplicate_stats') }}) as duplicate_stats
    where {{ headroom_is_in_segment_sample('(select count(*) from leading_rows)') }}
),

row_values as materialized (
    select position, feature_id as column_id, code, percentile_rank, number, value is null as is_missing
    from (
        select
            position,
            unnest(range(1, {{ layout | length + 1 }})) as feature_id,
            unnest({{ headroom_unpack_codes(layout, 'cell_keys') }}) as code
        from sampled_rows
        inner join {{ ref('headroom_cell_keys') }} as cell_keys using (cell_id)
    ) as row_codes
    inner join {{ ref('headroom_feature_values') }} using (feature_id, code)
    union all
    select position, {{ outcome_column_id }}, rank() over by_outcome, percent_rank() over by_outcome, null, false
    from sampled_rows
    window by_outcome as (order by outcome_id, outcome_number)
),

-- The rows at which a column's value changes. A sort may put missing values first, as the codes do, or last.
changes as materialized (
    select
        column_id,
        position,
        code > lag(code) over by_position as is_ascent,
        is_ascent <> (is_missing or lag(is_missing) over by_position) as is_ascent_with_missing_last,
        number - lag(number) over by_position as step,
        lag(position) over (partition by column_id, code order by position) as previous_occurrence
    from row_values
    window by_position as (partition by column_id order by position)
    qualify code <> lag(code) over by_position
),

-- A counter records the row order, and does not explain it. A date is no counter: it has a diagnostic split of its own.
counters as (
    select column_id
    from (select *, median(step) over (partition by column_id) as median_step from changes) as steps
    inner join columns using (column_id)
    where not is_date
    group by column_id
    having
        count_if(abs(step / median_step - 1) <= {{ step_tolerance }}) >= {{ min_regular_step_share }} * (select count(*) from sampled_rows)
),

-- Recovers a lexicographic sort, one level in each iteration. A tie group is a run of rows that are equal on all keys so far.
-- The next key is monotonic within the groups. A category, an id or a date may be sorted as text or by a hash, so it is also a key
-- if no value recurs within a group and it changes at most group boundaries, which a slowly drifting category does not.
tie_groups (level, position, group_start, key_ids) as (
    select 0, position, 1::bigint, []::integer[] from sampled_rows
    union all
    (
        with sort_keys as materialized (
            select column_id
            from (select *, position > group_start as is_inside from changes inner join tie_groups using (position)) as group_changes
            inner join columns using (column_id)
            anti join counters using (column_id)
            group by column_id, is_nominal, is_date
            having bool_or(is_inside) and least(
                {%- for is_ascent in ['is_ascent', 'is_ascent_with_missing_last'] %}
                count_if(is_inside and {{ is_ascent }}),
                count_if(is_inside and not {{ is_ascent }}),
                {%- endfor %}
                case
                    when (is_nominal or is_date) and 2 * count_if(not is_inside) >= (select count(distinct group_start) - 1 from tie_groups)
                        then count(*) filter (where previous_occurrence >= group_start)
                end
            ) <= {{ max_unsorted_share }} * count_if(is_inside)
        )

        select
            level + 1,
            position,
            max(if(position in (select position from changes semi join sort_keys using (column_id)), position, group_start))
                over (order by position),
            if(position = 1, (select list(column_id) from sort_keys), [])
        from tie_groups
        where exists (select 1 from sort_keys)
    )
),

-- If the table is merely sorted, the rows of a stratum are exchangeable: the previous row is no closer than a random one.
-- Features are compared within a class, since runs of a class alone make its features alike. Rows of one cluster share a fold.
row_pairs as (
    select
        is_outcome,
        position,
        coalesce(lag(position) over shuffled, max_by(position, (random_key, position)) over stratum) as random_position
    from (
        select *, {{ headroom_sample_uniform('position', 'row order') }} as random_key, unnest([true, false]) as is_outcome
        from sampled_rows
        inner join (select position, max(group_start) as group_start from tie_groups group by position) as final_groups using (position)
    ) as grouped_rows
    window
        stratum as (partition by is_outcome, section, group_start, if(is_outcome, 0, outcome_id)),
        shuffled as (stratum order by random_key, position),
        stored as (stratum order by position)
    qualify lag(row_index) over stored = row_index - 1 and (lag(cluster_id) over stored = cluster_id) is not true
),

distances as (
    select
        own.column_id,
        {%- for other in ['previous', 'random'] %}
        if(is_ordered, (own.percentile_rank - {{ other }}_row.percentile_rank) ** 2, (own.code <> {{ other }}_row.code)::integer)
            as {{ other }}_distance,
        {%- endfor %}
        random_distance - previous_distance as difference
    from row_values as own
    inner join columns on own.column_id = columns.column_id
    inner join row_pairs on own.position = row_pairs.position and row_pairs.is_outcome = (own.column_id = {{ outcome_column_id }})
    inner join row_values as previous_row on own.column_id = previous_row.column_id and own.position - 1 = previous_row.position
    inner join row_values as random_row on own.column_id = random_row.column_id and row_pairs.random_position = random_row.position
),

-- One minus von Neumann's ratio (1941) estimates the lag-1 autocorrelation.
autocorrelations as (
    select column_id, sum(difference) / sum(random_distance) as autocorrelation
    from distances
    anti join counters using (column_id)
    group by column_id
    having sum(difference) > {{ min_z_score }} * sqrt(sum(difference ** 2))
),

-- A first sort key such as a machine or a store divides the table into series. Any other number may be a coarse time.
series_key as (
    select arg_min(column_id, (distinct_values, column_id)) as series_feature_id
    from columns
    where
        column_id in (select unnest(key_ids) from tie_groups where level = 1)
        and column_id <> {{ outcome_column_id }}
        and (is_nominal or distinct_values <= {{ headroom_get_check_constant('max_discrete_values') }})
),

largest_autocorrelations as (
    select
        round(max(autocorrelation) filter (where column_id = {{ outcome_column_id }}), 6) as outcome_autocorrelation,
        round(max(autocorrelation) filter (where column_id <> {{ outcome_column_id }}), 6) as feature_autocorrelation
    from autocorrelations
)

select
    'drift' as kind,
    'serial_dependence' as detector,
    null::integer as feature_id,
    null::integer as other_feature_id,
    struct_pack(outcome_autocorrelation, feature_autocorrelation, series_feature_id) as details
from largest_autocorrelations
cross join series_key
where
    outcome_autocorrelation >= {{ headroom_get_check_constant('min_outcome_autocorrelation') }}
    and feature_autocorrelation >= {{ min_feature_autocorrelation }}
    -- Cells that recur beyond the leading rows do not identify a period.
    and (select avg(is_cell_complete::integer) from sampled_rows) >= 0.5
