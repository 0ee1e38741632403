{# A query with at most one row: a weighted sum of three or more numbers that leaks the outcome, as feature_ids and term_names.
   Least squares on a few records proposes sums, and a larger sample confirms them. There are three kinds:
     an identity that holds in the flagged class or in the rest, but not in both, such as parts that add up to a total;
     a sum with signs that a threshold divides into those two sides;
     a sum that equals a number outcome.
   `features` has the rows of headroom_features to try. The other arguments are the models of the same names. #}
{% macro headroom_select_sum_leaks(features, feature_values, counts, cell_keys, outcomes, duplicate_stats) -%}
    {%- set max_operands = 48 %}
    {%- set min_terms, max_signed_terms = 3, 8 %}
    {#- Rows from each side: in the sample, and in the fit of both sides together. #}
    {%- set sample_rows, pooled_rows = 1000, 200 %}
    {#- An identity is fitted on several small subsets, so that one probably has no exception to it (as in RANSAC; Fischler and
        Bolles, 1981). A subset has this many rows more than there are operands, so chance gives no exact fit. #}
    {%- set subset_count, spare_rows = 4, 10 %}
    {#- Rounding leaves an identity a residual of under this share of the spread. A number outcome may miss it in a tenth of the rows. #}
    {%- set tolerance, min_exact_share = 0.02, 0.9 %}
    {#- A term counts if it is this many times the residual, and this share of the largest term. #}
    {%- set min_term_to_residual, min_term_share = 5, 0.001 %}
    {#- Any few points lie on a plane, so each side needs this many distinct ones for each term. #}
    {%- set min_points_per_term = 4 %}
    with recursive operands as (
        select *, row_number() over (order by distinct_values desc, feature_id asc) as operand_index
        from {{ features }}
        where is_ordered and distinct_values > 2
        qualify operand_index <= {{ max_operands }} and count(*) over () >= {{ min_terms }}
    ),

    -- The outcome is the last operand. The sides are the flagged class and the rest, or the halves of a number.
    sizes as (
        select count(*) + 1 as outcome_index, outcome_index + {{ spare_rows }} as subset_rows from operands
        having count(*) > 0
    ),

    side_counts as not materialized (
        select count_id, cell_id, outcome_number, counts.records, if(outcome_number is null, is_flag, outcome_id = 1) as side
        from {{ counts }} as counts
        inner join {{ outcomes }} using (outcome_id)
        where exists (select 1 from sizes)
            and (select effective_table_size from {{ duplicate_stats }}) >= {{ headroom_get_check_constant('min_table_size') }}
    ),

    sampled_rows as materialized (
        select side_counts.*, row_index, records * side_records / sum(records) over (partition by side) as weight
        from (
            select unnest(count_ids) as count_id, generate_subscripts(count_ids, 1) as row_index, side_records
            from (
                select
                    min_by(count_id, {{ headroom_sample_uniform('count_id', 'sums') }}, {{ sample_rows }}) as count_ids,
                    sum(records) as side_records
                from side_counts
                group by side
            ) as sides
        ) as sampled_ids
        inner join side_counts using (count_id)
    ),

    -- A blank counts as 0, as a blank amount does.
    sampled_values as materialized (
        select side, row_index, operand_index, if(abs(number) < 1e100, number, 0) as number
        from (
            select side, row_index, operand_index, feature_id, {{ headroom_unpack_joined_field('operands', 'code') }} as code
            from sampled_rows
            inner join {{ cell_keys }} as cell_keys using (cell_id)
            cross join operands
        ) as sampled_codes
        inner join {{ feature_values }} using (feature_id, code)
        union all
        select side, row_index, outcome_index, coalesce(outcome_number, side::integer) from sampled_rows cross join sizes
    ),

    -- Fit 0 pools both sides. Each other fit is a subset of one side.
    fit_columns as materialized (
        select
            fit_index,
            operand_index,
            list(number order by side, row_index) as numbers,
            list_avg(numbers) as mean,
            if(min(number) < max(number), sqrt(list_sum(list_transform(numbers, lambda x: (x - mean) ** 2))), 'infinity') as norm
        from (
            select *, 0 as fit_index from sampled_values where row_index <= {{ pooled_rows }}
            union all
            select sampled_values.*, 1 + 2 * ((row_index - 1) // subset_rows) + side::integer from sampled_values cross join sizes
            where row_index <= {{ subset_count }} * subset_rows
        ) as fit_values
        group by fit_index, operand_index
        having count(*) >= (select subset_rows from sizes)
    ),

    -- Gram-Schmidt: each step takes one operand out of the later ones. `residuals` is the sum of the normalised operands
    -- times `coefficients`. An operand that the earlier ones explain is not taken out.
    steps as (
        select
            fit_index,
            operand_index,
            1 as step,
            list_transform(numbers, lambda x: (x - mean) / norm) as residuals,
            list_transform(generate_series(1, outcome_index), lambda i: (i = operand_index)::double) as coefficients
        from fit_columns
        cross join sizes
        union all
        select
            fit_index,
            operand_index,
            step + 1,
            list_transform(list_zip(residuals, pivot_residuals), lambda pair: pair[1] - factor * pair[2]),
            list_transform(list_zip(coefficients, pivot_coefficients), lambda pair: pair[1] - factor * pair[2])
        from (
            select
                later.*,
                pivots.residuals as pivot_residuals,
                pivots.coefficients as pivot_coefficients,
                list_dot_product(pivots.residuals, pivots.residuals) as pivot_square,
                if(pivot_square > {{ tolerance }} ** 2, list_dot_product(later.residuals, pivots.residuals) / pivot_square, 0) as factor
            from steps as later
            inner join steps as pivots on later.fit_index = pivots.fit_index and later.operand_index > pivots.operand_index
            where pivots.operand_index = pivots.step
        ) as projections
    ),

    fitted_terms as (
        select
            fit_index, pivot_index, residual, operand_index, coefficient, mean, norm,
            pivot_index = (select outcome_index from sizes) as has_outcome,
            abs(coefficient) / max(abs(coefficient)) over (partition by fit_index, pivot_index) as term_share,
            row_number() over (
                partition by fit_index, pivot_index order by operand_index = pivot_index, round(abs(coefficient), 9) desc, operand_index asc
            ) as term_rank
        from (
            select
                fit_index, operand_index as pivot_index, sqrt(list_dot_product(residuals, residuals)) as residual,
                generate_subscripts(coefficients, 1) as term_index, unnest(coefficients) as coefficient
            from steps
            where operand_index = step
        ) as fitted_sums
        inner join (select fit_index, operand_index as term_index, operand_index, mean, norm from fit_columns) using (fit_index, term_index)
        where coefficient <> 0 and isfinite(norm)
    ),

    -- A sum with the outcome is in the outcome's units.
    terms as materialized (
        select
            [fit_index, pivot_index] as sum_id, true as is_identity, operand_index, mean, term_share,
            coefficient / norm * max(norm) filter (where operand_index = pivot_index) over (partition by fit_index, pivot_index) as factor
        from fitted_terms
        where
            residual <= {{ tolerance }} and has_outcome = (select bool_or(outcome_number is not null) from sampled_rows)
            and abs(coefficient) >= {{ min_term_to_residual }} * residual and term_share >= {{ min_term_share }}
        union all
        select [-1, term_count], false, operand_index, 0, term_share, sign(coefficient)
        from fitted_terms
        inner join range({{ min_terms }}, {{ max_signed_terms + 1 }}) as term_counts (term_count) on term_rank <= term_count
        where fit_index = 0 and has_outcome and operand_index < pivot_index and (select bool_and(outcome_number is null) from sampled_rows)
    ),

    sums as materialized (
        select
            sum_id,
            list(feature_id order by round(term_share, 6) desc, feature_id asc) as feature_ids,
            list(feature order by feature_id) as term_names
        from terms
        inner join operands using (operand_index)
        group by sum_id
        having count(*) >= {{ min_terms }}
    ),

    -- `point` tells apart the rows that differ in any term.
    results as materialized (
        select
            sum_id, is_identity, side, row_index,
            {{ headroom_sum_deterministic('factor * (number - mean)') }} as signed_result,
            if(is_identity, abs(signed_result), signed_result) as result,
            bit_xor(hash(operand_index, number)) as point
        from terms
        semi join sums using (sum_id)
        inner join sampled_values using (operand_index)
        group by sum_id, is_identity, side, row_index
    ),

    thresholds as (
        select
            sum_id,
            is_identity,
            sum(flag_weight) over whole_sum / sum(weight) over whole_sum as class_share,
            sum(flag_weight) over lower_tail / sum(flag_weight) over whole_sum as recall,
            sum(weight) over lower_tail / sum(weight) over whole_sum as tail_share,
            {{ headroom_compute_threshold_leak_score('class_share', 'recall', 'tail_share') }} as leak_score,
            result < max(result) over whole_sum as has_upper_tail
        from (
            select sum_id, is_identity, result, weight, weight * side::integer as flag_weight
            from results
            inner join sampled_rows using (side, row_index)
            where outcome_number is null
        ) as class_results
        window whole_sum as (partition by sum_id), lower_tail as (whole_sum order by result)
    ),

    -- Legitimate features can nearly separate two classes by a plane, but seldom put one class exactly on it.
    leaking_sums as (
        select sum_id from thresholds
        where has_upper_tail and class_share > 0 and class_share < 1 and leak_score >= if(
            is_identity,
            {{ headroom_get_min_leak_score('true', '(select count(*) from ' ~ outcomes ~ ')') }},
            {{ headroom_get_check_constant('min_continuous_leak_score') }}
        )
        union all
        select sum_id
        from results
        cross join (
            select quantile_cont(outcome_number, 0.75) - quantile_cont(outcome_number, 0.25) as outcome_range from sampled_rows
        ) as spreads
        group by sum_id
        having avg((result < {{ tolerance }} * outcome_range)::integer) >= {{ min_exact_share }}
    ),

    point_counts as (
        select sum_id, min(point_count) as point_count
        from (select sum_id, count(distinct point) as point_count from results semi join leaking_sums using (sum_id) group by sum_id, side)
        group by sum_id
    )

    select feature_ids, term_names
    from sums
    inner join point_counts using (sum_id)
    where point_count >= {{ min_points_per_term }} * len(feature_ids)
    order by len(feature_ids), sum_id
    limit 1
{%- endmacro %}
