{# The leak score, for each value of `keys` and each class: a scaled leave-one-out precision. For a record of the class, take
   the share of the other records in its `cell` that have the class too. The mean of that is scaled so that the class's
   prior gives 0, and 100% gives 1. Leaving the record out keeps small cells from scoring by chance.
   `counts` has the columns in `keys` and `cell`, outcome_id and records. #}
{% macro headroom_compute_leak_score(counts, keys, cell) %}
    select
        {{ keys }},
        outcome_id,
        sum(records) as class_records,
        count(*) as class_cells,
        {{ headroom_compute_ratio(
            'sum(agreement) / sum(records) - sum(records) / min(all_records)', '1 - sum(records) / min(all_records)'
        ) }} as leak_score
    from (
        select
            {{ keys }},
            outcome_id,
            records,
            sum(records) over (partition by {{ keys }}) as all_records,
            -- A sum of decimals does not depend on the order of the rows.
            (records::double * (records - 1) / greatest(1, sum(records) over (partition by {{ keys }}, {{ cell }}) - 1))::decimal(28, 9)
                as agreement
        from {{ counts }}
    )
    group by {{ keys }}, outcome_id
{% endmacro %}


{# The leak score of a threshold that has `tail_share` of all records, and `recall` of a class with prior `share`, on one side. #}
{% macro headroom_compute_threshold_leak_score(share, recall, tail_share) -%}
    {{ share }} * pow({{ recall }} - {{ tail_share }}, 2) / ((1 - {{ share }}) * {{ tail_share }} * (1 - {{ tail_share }}))
{%- endmacro %}


{# Whether `feature`, a row of headroom_features, is continuous, and not a code or a flag. #}
{% macro headroom_is_continuous(feature) -%}
    ({{ feature }}.is_ordered and {{ feature }}.distinct_values > {{ headroom_get_check_constant('max_discrete_values') }})
{%- endmacro %}


{# The lowest leak score that is reported. Both arguments are SQL. Legitimate continuous features often separate one class
   of several from the rest, so they have a higher threshold. #}
{% macro headroom_get_min_leak_score(is_continuous, class_count) -%}
    case
        when ({{ is_continuous }}) and {{ class_count }} > 2 then {{ headroom_get_check_constant('min_continuous_leak_score') }}
        else {{ headroom_get_check_constant('min_leak_score') }}
    end
{%- endmacro %}


{# The formulas that compare two numbers, $a and $b. #}
{% macro headroom_get_comparison_formulas() %}
    {{ return({'difference': '$a - $b', 'distance': 'abs($a - $b)', 'ratio': '$a / nullif($b, 0)'}) }}
{% endmacro %}


{# The formulas by which two numbers can make up a number outcome. #}
{% macro headroom_get_combination_formulas() %}
    {{ return(dict(headroom_get_comparison_formulas(), sum='$a + $b', product='$a * $b')) }}
{% endmacro %}


{# The result, on `a` and `b`, of the formula that the SQL `formula_name` names. #}
{% macro headroom_apply_formula(formula_name, a, b) -%}
    case {{ formula_name }} {% for name, formula in headroom_get_combination_formulas().items() %}
        when '{{ name }}' then {{ formula.replace('$a', a).replace('$b', b) }}
    {%- endfor %} end
{%- endmacro %}


{# The concordance with the outcome of each of the `formulas` on each pair of features: the absolute difference between the
   shares of concordant and discordant pairs of records, from 0 to 1. `pair_values` has a row for each pair of records and feature.
   Its `higher` is the value of the flagged record, or of the one with the larger outcome, and `lower` is the other's. #}
{% macro headroom_compute_concordance(pair_values, formulas) -%}
    select
        a.feature_id,
        b.feature_id as other_feature_id,
        count(*) as pair_count,
        unnest({{ formulas | list }}) as formula,
        unnest([
            {%- for formula in formulas.values() %}
            {%- set higher = formula.replace('$a', 'a.higher').replace('$b', 'b.higher') %}
            {%- set lower = formula.replace('$a', 'a.lower').replace('$b', 'b.lower') %}
            abs(avg(sign(({{ higher }}) - ({{ lower }})))){{ ',' if not loop.last }}
            {%- endfor %}
        ]) as concordance
    from {{ pair_values }} as a
    inner join {{ pair_values }} as b on a.pair_id = b.pair_id and a.feature_id < b.feature_id
    group by a.feature_id, b.feature_id
{%- endmacro %}
