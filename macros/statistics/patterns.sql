{# The residual scan's formulas. docs/patterns.md derives them. #}

{# The sum of `<prefix>_<a> * <prefix>_<b>` over the pairs of different folds a and b, without `excluded_fold`. #}
{% macro headroom_sum_cross_fold_products(prefix, excluded_fold) -%}
    {%- set folds = range(4) | reject('eq', excluded_fold) | list -%}
    ({% for fold in folds[:-1] -%}
        {{ prefix }}_{{ fold }} * ({{ prefix }}_{{ folds[loop.index:] | join(' + ' ~ prefix ~ '_') }}){{ ' + ' if not loop.last }}
    {%- endfor %})
{%- endmacro %}


{# Converts the standardised value `z` of a chi-squared variable to a normal deviate, by the signed root of its deviance.
   The result errs low. It is 0 where `z` is not positive. #}
{% macro headroom_convert_chi_squared_z(z, degrees_of_freedom) -%}
    list_transform(
        [greatest(0, {{ z }}) * sqrt(2 / {{ degrees_of_freedom }})],
        lambda excess: sqrt({{ degrees_of_freedom }} * greatest(0, excess - ln(1 + excess)))
    )[1]
{%- endmacro %}


{# The set, from 0, that the scan pools a class into. #}
{% macro headroom_get_class_set(class_id) -%}
    (({{ class_id }} - 1) % {{ headroom_get_pattern_constant('max_class_sets') }})
{%- endmacro %}


{# A query with the best row of headroom_residual_patterns for each set of features: that of all folds, if it is proven there. #}
{% macro headroom_select_distinct_patterns(patterns) -%}
    select * from {{ patterns }}
    qualify row_number() over (partition by column_ids order by excluded_fold is not null, z desc, split asc, excluded_fold asc) = 1
{%- endmacro %}


{# A query with one row for each subject if there is a pattern: `pattern_excess_risk`, a bound on the share of the reference model's
   squared error that the patterns still explain. It is their share before the refit, less what the refit removed. `initial_loss_ratio` is
   the squared error before the refit, over that after it.
   `subject_classes` has the columns subject and class_id. #}
{% macro headroom_select_pattern_excess_risks(patterns, initial_predictions, residuals, sample, fits, subject_classes) -%}
    with initial_ratios as (
        select unnest(['outcome', 'flag']) as subject, unnest([product(1 - gain_high), product(1 - flag_gain_high)]) as unexplained_share
        from ({{ headroom_select_distinct_patterns(patterns) }}) as distinct_patterns
        having count(*) > 0
    ),

    loss_ratios as (
        select
            subject,
            {{ headroom_compute_ratio(
                'sum(residuals.records * residuals.weight * (coalesce(outcome_number, (class_id = outcome_id)::integer) - y_pred[class_id]) ** 2)',
                'sum(residuals.records * residuals.weight * residual ** 2)'
            ) }} as loss_ratio
        from {{ initial_predictions }}
        semi join (select fit_id from {{ fits }} where is_fold_reference and exists (select 1 from initial_ratios)) as scanned using (fit_id)
        inner join {{ sample }} using (row_id)
        inner join {{ residuals }} as residuals using (row_id)
        inner join {{ subject_classes }} using (class_id)
        group by subject
    )

    select subject, loss_ratio as initial_loss_ratio, 1 - least(1, unexplained_share * loss_ratio) as pattern_excess_risk
    from initial_ratios
    inner join loss_ratios using (subject)
{%- endmacro %}
