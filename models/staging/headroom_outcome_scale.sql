{% set input = headroom_get_input(ref('headroom_settings')) %}
{% set requested_metrics = headroom_get_requested_metrics(input) | map(attribute='metric') | list %}
{% set undefined_cases = {
    'mean_absolute_percentage_error': {'condition': 'number = 0', 'cause': 'divides by the outcome, which is 0'},
    'rmsle': {'condition': 'number < 0', 'cause': 'takes the logarithm of the outcome, which is negative'},
} %}

with row_counts as (
    select * from {{ ref('headroom_raw_row_counts') }}
),

numeric_outcome as (
    select
        column_id,
        name,
        case
            when reading like 'durations%' or list_contains({{ headroom_quote_array(input.duration_columns) }}, name) then 'seconds'
            else outcome_unit
        end as outcome_unit
    from {{ ref('headroom_columns') }}
    inner join ({{ headroom_select_column_kinds() }}) as column_kinds using (kind)
    where role = 'outcome' and {{ input.is_number }}
),

outcome_values as (
    select
        code,
        records,
        percentile_rank,
        coalesce(number, error(
            'headroom_outcome: "' || name || '" is read as a measurement, but "' || spellings[1] || '" is no number like the others. '
            || 'Mend or blank it, or list the column in headroom_categorical.'
        )) as number
    from {{ ref('headroom_values') }}
    inner join numeric_outcome using (column_id)
),

-- Values are centred on the median and divided by half the range, so that their sums neither lose precision nor overflow.
value_range as (
    select
        arg_min(number, (abs(percentile_rank - 0.5), code)) as median,
        max(number) as max_number,
        case
            when max_number = min(number)
                then error('headroom_outcome: every record with a number has the same one, so there is nothing to predict.')
            else max_number / 2 - min(number) / 2
        end as half_range,
        sum(records) as total_records
    from outcome_values
),

scaled_values as (
    select *, (number - median) / half_range as deviation from outcome_values cross join value_range
),

moments as (
    select
        sum(records * deviation order by code) / any_value(total_records) as mean_deviation,
        any_value(median) + any_value(half_range) * mean_deviation as outcome_mean,
        any_value(half_range) * sqrt(sum(records * deviation ** 2 order by code) / any_value(total_records) - mean_deviation ** 2)
            as outcome_spread,
        arg_min(number, (abs(percentile_rank + records / total_records / 2 - 0.5), code)) filter (where number < max_number) as halfway,
        nullif(count(*), 0) as outcome_values,
        list_filter([
            {%- for metric, undefined in undefined_cases.items() %}
            case when bool_or({{ undefined.condition }}) then
                {%- if metric in requested_metrics %} error(
                'headroom_{{ headroom_get_requesting_setting(input, metric) }}: {{ metric }} {{ undefined.cause }} in '
                || {{ headroom_format_count('sum(records) filter (where ' ~ undefined.condition ~ ')', 'record') }}
                || '. Use mean_absolute_error, or leave those records out.'
            ){% else %} '{{ metric }}'{% endif %} end{{ ',' if not loop.last }}
            {%- endfor %}
        ], lambda metric: metric is not null) as undefined_metrics
    from scaled_values
),

row_totals as (
    select
        sum(source_rows)::bigint as rows_read,
        coalesce(sum(records) filter (where is_kept), 0)::bigint as records_kept,
        coalesce(sum(records) filter (where not is_kept), 0)::bigint as records_left_out
    from row_counts
)

select moments.* exclude (mean_deviation), (select outcome_unit from numeric_outcome) as outcome_unit, row_totals.*
from moments
cross join row_totals
