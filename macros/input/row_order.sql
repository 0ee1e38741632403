{# Reading the input in its stored order, for the row-order check. #}

{# The first rows of the input, with a row_index from 0. The column with id 3 comes out as c3. #}
{% macro headroom_select_leading_rows(input, columns) %}
    select row_number() over () - 1 as row_index, *
    from (
        select {% for column in columns %}p{{ column.position }} as c{{ column.id }}{{ ', ' if not loop.last }}{% endfor %}
        from {{ headroom_rename_columns_by_position(input) }}
        limit {{ headroom_get_budget('ordered_rows') }}
    ) as leading_rows
{% endmacro %}


{# Whether row_index is in the systematic sample of `row_count` rows: evenly spaced segments of consecutive rows. #}
{% macro headroom_is_in_segment_sample(row_count) -%}
    (row_index // {{ headroom_get_check_constant('segment_rows') }})
    % ceil({{ row_count }} / {{ headroom_get_check_constant('max_segment_sample_rows') }})::bigint = 0
{%- endmacro %}


{# Whether the outcome has any lag-1 autocorrelation. This reads one column, and spares most tables the rest of the check.
   A number in a locale's format is ranked as text, which still keeps most close values together. #}
{% macro headroom_has_autocorrelated_outcome(input) %}
    {% set outcome = headroom_get_column_by_role(input, 'outcome') %}
    {% set query %}
        with raw_rows as materialized ({{ headroom_select_leading_rows(input, [outcome]) }}),

        sampled_rows as materialized (
            select * from raw_rows where {{ headroom_is_in_segment_sample('(select count(*) from raw_rows)') }}
        ),

        outcomes as (
            select row_index, rank() over (order by try_cast(spelling as double), spelling) as outcome_rank
            from (select row_index, {{ headroom_cast_to_text(outcome) }} as spelling from sampled_rows where {{ headroom_has_outcome(input) }})
        ),

        pairs as (
            select
                outcome_rank,
                lag(outcome_rank) over (order by row_index) as previous_rank,
                (count(*) over (partition by outcome_rank) - 1) / count(*) over () as chance_agreement
            from outcomes
        )

        select
            {%- if input.is_number %}
            corr(outcome_rank, previous_rank)
            {%- else %}
            sum((outcome_rank = previous_rank)::integer - chance_agreement) / sum(1 - chance_agreement)
            {%- endif %} as autocorrelation
        from pairs
        where previous_rank is not null
        having autocorrelation between greatest({{ headroom_get_check_constant('min_outcome_autocorrelation') }} / 2, 2 / sqrt(count(*))) and 2
    {% endset %}
    {{ return(run_query(query) | length > 0) }}
{% endmacro %}
