{# The plan of the residual scan: a query with one row for each test in each scanned split. A test groups the records by one column,
   by a key derived from it, or by two columns. Those over the budget are not `is_planned`. No outcome affects which.
   The arguments are the models of the same names. #}
{% macro headroom_select_pattern_tests(fits, splits, outcomes, columns, column_values) -%}
    {%- set get_constant = headroom_get_pattern_constant %}
    {%- set bin_counts = get_constant('bin_counts') %}
    {%- set max_bins = bin_counts | max %}
    {%- set evaluation_share = headroom_get_counting_constant('held_out_share') %}
    -- The `folds` split predicts the evaluation records, and the `scan` split the training records of a forward fit.
    with scanned_splits as (
        select fit_id, fits.split, sum(len(test_row_ids)) as row_count
        from {{ fits }} as fits
        inner join {{ splits }} using (split_id)
        where (is_fold_reference or fits.split = 'scan') and len(ensemble_learners) > 0
        group by all
    ),

    -- With two classes, one residual is the negative of the other. A number has two halves in `outcomes`, and one residual.
    class_sets as (
        select if(count(*) = 2, 1, least(count(*), {{ get_constant('max_class_sets') }})) as class_set_count from {{ outcomes }}
    ),

    -- Learners miss fine patterns, so the columns with many values come first.
    scanned_columns as (
        select
            split, column_id, is_numeric, is_date,
            role = 'time' as is_time,
            if(is_ordered and distinct_values > {{ bin_counts | min }}, distinct_values, 0) as binned_values,
            distinct_values * {{ get_constant('min_rows_per_value') }} <= row_count as has_repeats,
            if(has_repeats, distinct_values, least(distinct_values, {{ max_bins }}))::double as group_count,
            row_number() over (partition by split order by least(distinct_values, {{ max_bins }}) desc, column_id asc) as column_rank,
            column_rank * (column_rank - 1) / 2 as earlier_pairs
        from {{ columns }}
        cross join scanned_splits
        where (is_feature or role = 'time') and not is_unstructured and distinct_values > 1 and (binned_values > 0 or has_repeats)
    ),

    value_ranges as (
        select column_id, max(number) - min(number) as value_range, bool_or(number <> floor(number)) as has_fractions
        from {{ column_values }}
        where isfinite(number) and column_id in (select column_id from scanned_columns where binned_values > 0)
        group by column_id
    ),

    keys as (
        select derived_key, source, cycle from ({{ headroom_select_values(headroom_get_derived_keys()) }}) as derived_keys
        union all
        select null, null, null
    ),

    -- The priorities give single columns about as much of the budget as pairs, and put a pair after its two columns.
    all_tests as (
        select
            split, column_id, null as other_column_id, derived_key,
            if(derived_key is null, binned_values, 0) as binned_values,
            derived_key is not null or has_repeats as is_exact,
            group_count,
            least({{ get_constant('tests_per_feature') }} * column_rank, earlier_pairs) as priority
        from scanned_columns
        left join value_ranges using (column_id)
        cross join keys
        where derived_key is null or (
            value_range >= {{ get_constant('min_key_cycles') }} * cycle
            and case source when 'date' then is_date when 'fraction' then is_numeric and has_fractions else is_numeric end
        )
        union all
        select
            split, a.column_id, b.column_id, null, greatest(a.binned_values, b.binned_values), a.has_repeats and b.has_repeats,
            a.group_count * b.group_count, greatest(a.earlier_pairs, b.earlier_pairs)
        from scanned_columns as a
        inner join scanned_columns as b using (split)
        where a.column_id < b.column_id and not (a.is_time or b.is_time)
    ),

    -- A test aggregates each row once, and then each of its finest groups once for each grid.
    costed_tests as (
        select
            *,
            1 + len(list_filter({{ bin_counts }}, lambda bins: bins < binned_values) || [0])
            * least(1, group_count / least(row_count, {{ get_constant('min_scanned_rows') }})) as cost,
            {{ headroom_get_budget('pattern_terms') }} / class_set_count as max_terms,
            row_number() over test_order as test_rank,
            round(sum(cost) over test_order, 6) * {{ get_constant('min_scanned_rows') }} <= max_terms as is_planned
        from all_tests
        inner join scanned_splits using (split)
        cross join class_sets
        window test_order as (
            partition by split
            order by priority * if(other_column_id is null, 1, cost), other_column_id nulls first, column_id, derived_key nulls first
        )
    )

    -- Each split has a fixed share of the budget, so neither affects the other.
    select
        fit_id, split, (2 * test_rank + (split = 'scan')::integer)::integer as test_id, column_id, other_column_id, derived_key,
        binned_values, is_exact, is_planned, class_set_count,
        round(least(1, max_terms / row_count / sum(cost) filter (where is_planned) over (partition by split) * case
            when split = 'scan' then 1 - {{ evaluation_share }}
            when 'scan' in (select split from scanned_splits) then {{ evaluation_share }}
            else 1
        end), 6) as row_share
    from costed_tests
{%- endmacro %}
