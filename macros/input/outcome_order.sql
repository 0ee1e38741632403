{# Evidence from the records that a numeric outcome with few values is a measurement.
   The order test takes the lag-1 autocorrelation of each informative feature's bucket shares along the outcome's values. Without an
   informative feature, it requires a smooth histogram whose values are not in order of frequency.
   benchmarks/task_type_study.py has its error rates. #}

{# Whether most distinct predictions lie between the outcome's values and equal none of them. Those that all lie
   from 1 / (number of values) to 1 do not count, since they may be a classifier's confidence. #}
{% macro headroom_has_interpolated_predictions(input) %}
    {% set columns = [headroom_get_column_by_role(input, 'outcome'), headroom_get_column_by_role(input, 'predictions')] %}
    {% set query %}
        with spellings as (
            {%- for column in columns %}
            select '{{ column.role }}' as column_id, {{ headroom_cast_to_text(column) }} as spelling
            from ({{ headroom_count_raw_rows(input, [column]) }})
            where records > 0
            {{ 'union all' if not loop.last }}
            {%- endfor %}
        ),
        numbers as materialized ({{ headroom_estimate_numbers('spellings') }}),
        outcomes as (select list(distinct number) as levels from numbers where column_id = 'outcome' and number is not null)
        select coalesce(
            avg((number not in levels)::integer) filter (where number between list_min(levels) and list_max(levels)) > 0.5
            and not bool_and(number between 1 / len(levels) and 1),
            false
        )
        from (select distinct number from numbers where column_id = 'predictions' and number is not null)
        cross join outcomes
    {% endset %}
    {{ return(run_query(query)[0][0]) }}
{% endmacro %}


{# Whether the outcome's values behave as an order. #}
{% macro headroom_is_ordered_outcome(input) %}
    {% set query %}
        with pair_counts as materialized ({{ headroom_count_feature_outcome_pairs(input) }}),
        level_counts as (
            select {{ headroom_cast_to_text(headroom_get_column_by_role(input, 'outcome')) }} as spelling, records
            from ({{ headroom_count_raw_rows(input, [headroom_get_column_by_role(input, 'outcome')]) }})
            where records > 0
        )
        select is_ordered from ({{ headroom_evaluate_order('pair_counts', 'level_counts') }})
    {% endset %}
    {{ return(run_query(query)[0][0]) }}
{% endmacro %}


{# Records by feature, feature spelling and outcome spelling, in a sample of the distinct feature tuples. The sample is
   drawn by a hash of the features alone, so it preserves the outcome's conditional distribution and ignores row order. #}
{% macro headroom_count_feature_outcome_pairs(input) %}
    {%- set outcome = headroom_get_column_by_role(input, 'outcome') -%}
    {%- set features = input.columns | selectattr('is_feature') | list -%}
    {%- set tuple_count = [
        headroom_get_outcome_constant('sample_tuples'), headroom_get_outcome_constant('sample_values') // features | length
    ] | min -%}
    {%- set tuple_hash -%}
        hash(hash({% for column in features -%}
            {%- set number = 'try_cast(p' ~ column.position ~ ' as double)' -%}
            if({{ number }} is null, hash(coalesce(p{{ column.position }}::varchar, '')), hash({{ number }})){{ ', ' if not loop.last }}
        {%- endfor %}))
    {%- endset -%}
    {%- set sample_sql -%}
        (
            from {{ headroom_rename_columns_by_position(input) }}
            where {{ tuple_hash }} / pow(2, 64) <= (
                select {{ tuple_count }} / approx_count_distinct({{ tuple_hash }}) from {{ headroom_rename_columns_by_position(input) }}
            )
        )
    {%- endset -%}
    select
        unnest({{ features | map(attribute='id') | list }}) as column_id,
        unnest([{% for column in features %}{{ headroom_cast_to_text(column) }}{{ ', ' if not loop.last }}{% endfor %}]) as spelling,
        {{ headroom_cast_to_text(outcome) }} as outcome_spelling,
        records
    from ({{ headroom_count_raw_rows(dict(input, sql=sample_sql), features + [outcome]) }})
    where records > 0
{% endmacro %}


{# One row with the order test's statistics and `is_ordered`. `pair_counts` has the columns of
   headroom_count_feature_outcome_pairs; `level_counts` has the outcome's spelling and records in the whole table. #}
{% macro headroom_evaluate_order(pair_counts, level_counts) %}
    {%- set constant = headroom_get_outcome_constant -%}
    with outcome_numbers as materialized (
        select spelling as outcome_spelling, number as level, records
        from ({{ headroom_estimate_numbers('(select 0 as column_id, * from ' ~ level_counts ~ ')') }})
        where number is not null
    ),

    pairs as materialized (
        select column_id, spelling, level, pairs.records
        from {{ pair_counts }} as pairs
        inner join outcome_numbers using (outcome_spelling)
    ),

    feature_values as (
        select
            column_id,
            number,
            case when number is null and not {{ headroom_is_placeholder('normalized_text') }} then normalized_text end as category,
            list(spelling) as spellings,
            sum(records) as records
        from ({{ headroom_estimate_numbers('(select column_id, spelling, sum(records) as records from pairs group by all)') }})
        group by all
    ),

    buckets as (
        select
            column_id,
            spellings,
            case
                when count(*) over feature <= if(has_fractions, (select count(distinct level) from outcome_numbers), {{ constant('max_exact_buckets') }})
                    then row_number() over in_order
                when number is not null
                    then -1 - floor({{ constant('quantile_buckets') }} * (sum(records) over in_order - records / 2) / sum(records) over feature)
                when records * {{ constant('max_exact_buckets') }} >= sum(records) over feature then row_number() over in_order
                else 0
            end as bucket
        from feature_values
        inner join (select column_id, bool_or(number <> floor(number)) as has_fractions from feature_values group by all) using (column_id)
        window feature as (partition by column_id), in_order as (partition by column_id order by number, category rows unbounded preceding)
        -- A row number rises with the class code in a table that is sorted by class.
        qualify not (
            count(number) over feature >= 0.875 * sum(records) over feature
            and not has_fractions
            and max(number) over feature - min(number) over feature < 3 * (select sum(records) from outcome_numbers)
        )
    ),

    contingency as materialized (
        select column_id, bucket, level, sum(records)::double as records
        from pairs
        inner join (select column_id, unnest(spellings) as spelling, bucket from buckets) using (column_id, spelling)
        group by all
    ),

    -- A pair of adjacent levels is weighted by the inverse variance of their difference. A level has the weight of its pairs.
    levels as materialized (
        select *, coalesce(pair_weight, 0) + coalesce(lag(pair_weight) over (order by level), 0) as level_weight
        from (
            select level, sum(records) as level_records, 1 / (1 / level_records + 1 / lead(level_records) over (order by level)) as pair_weight
            from contingency
            where column_id = (select min(column_id) from contingency)
            group by level
        )
    ),

    -- Each level's share of records in a bucket, on the scale of a Pearson residual, and its sampling variance.
    profiles as (
        select
            levels.*,
            column_id,
            bucket,
            coalesce(records, 0) / level_records / sqrt(bucket_share) as share,
            (coalesce(records, 0) / level_records / bucket_share - bucket_share) / level_records as sampling_variance,
            share - lead(share) over (same_bucket order by level) as difference,
            share - sum(share * level_weight) over same_bucket / sum(level_weight) over same_bucket as deviation
        from (
            select column_id, bucket, sum(records) / sum(sum(records)) over (partition by column_id) as bucket_share
            from contingency
            group by column_id, bucket
        )
        cross join levels
        left join contingency using (column_id, bucket, level)
        window same_bucket as (partition by column_id, bucket)
    ),

    level_totals as (
        select sum(level_weight) as total_weight, 2 * sum((level_weight / level_records) ** 2) as null_variance from levels
    ),

    -- Squared differences among all levels (signal) and between adjacent levels (roughness), each less its sampling variance.
    feature_statistics as (
        select
            count(distinct bucket) - 1 as degrees_of_freedom,
            sum(level_weight * (deviation ** 2 - sampling_variance * (1 - level_weight / total_weight))) as signal,
            sum(pair_weight * difference ** 2) - sum(level_weight * sampling_variance) as roughness,
            signal / sqrt(degrees_of_freedom * null_variance) as signal_z
        from profiles
        cross join level_totals
        group by column_id, null_variance
        having degrees_of_freedom > 0
    ),

    histogram as (
        select log_count, log_count - lead(log_count) over (order by level) as difference
        from (select level, ln(sum(records)) as log_count from outcome_numbers group by level)
    ),

    -- Each autocorrelation is 1 less Geary's C.
    feature_evidence as (
        select 1 - sum(roughness) / sum(signal) as autocorrelation, max(signal_z) as max_signal_z
        from feature_statistics
        where signal_z >= {{ constant('min_signal_z') }}
    ),

    histogram_evidence as (
        select
            1 - avg(difference ** 2) / (2 * var_samp(log_count)) as histogram_autocorrelation,
            stddev_samp(log_count) as histogram_deviation,
            min(difference) >= 0 as is_sorted_by_frequency
        from histogram
    )

    select
        *,
        histogram_deviation >= {{ constant('min_histogram_deviation') }}
            and histogram_autocorrelation >= {{ constant('min_histogram_autocorrelation') }} as is_smooth,
        coalesce(
            autocorrelation >= if(is_smooth, {{ constant('min_autocorrelation_if_smooth') }}, {{ constant('min_autocorrelation') }}),
            is_smooth and not is_sorted_by_frequency
        ) as is_ordered
    from feature_evidence
    cross join histogram_evidence
{% endmacro %}


{# The rows of `relation` (column_id, spelling, ...) with `normalized_text` and `number`. The staging models do not exist yet when the task
   type is resolved, so this reads amounts more leniently than they do: it ignores units, and the majority sets the decimal mark. #}
{% macro headroom_estimate_numbers(relation) %}
    with normalized_spellings as materialized (
        select *, {{ headroom_normalize_text('spelling') }} as normalized_text, {{ headroom_parse_number('normalized_text') }} as plain_number from {{ relation }}
    ),
    locale_spellings as materialized (
        select *, {{ headroom_normalize_typography('normalized_text') }} as locale_text
        from normalized_spellings
        semi join (
            select column_id from normalized_spellings where plain_number is null and regexp_matches(normalized_text, '\p{Nd}')
        ) using (column_id)
    ),
    amounts as (
        select
            *,
            sum({{ headroom_match_decimal_mark('digits', ',') }}::integer - {{ headroom_match_decimal_mark('digits', '.') }}::integer)
                over (partition by column_id) > 0 as has_decimal_comma
        from (select column_id, spelling, unnest({{ headroom_split_amount('locale_text') }}) from locale_spellings)
    ),
    locale_numbers as (
        select distinct
            column_id,
            spelling,
            if(regexp_matches(outer_sign || inner_sign || last_sign, '[-(]'), -1, 1)
            * try_cast(if(has_decimal_comma, translate(digits, ',.'' ', '.'), translate(digits, ','' ', '')) as double) as locale_number
        from amounts
    )
    select normalized_spellings.* exclude (plain_number), coalesce(locale_number, plain_number) as number
    from normalized_spellings
    left join locale_numbers using (column_id, spelling)
{% endmacro %}
