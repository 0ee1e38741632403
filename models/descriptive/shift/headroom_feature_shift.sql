{% set settings, counts, test_rows = ref('headroom_settings'), ref('headroom_evaluation_counts'), ref('headroom_test_rows') %}
{% set features, feature_values, cell_keys = ref('headroom_features'), ref('headroom_feature_values'), ref('headroom_cell_keys') %}
{% set texts = ref('headroom_texts') %}
{#- This many values on each side give a score a standard error of a few thousandths. #}
{% set max_values, min_rows = 1000000, 5000 %}
{#- Deciles resolve a change of mean or of variance. A value with fewer records has no reliable rate of its own. #}
{% set quantile_bins, min_bin_records = 10, 10 %}
{#- The AUC of a mean that moves by 0.14 standard deviations, or of a new value in 8% of the records. #}
{% set min_shift_score = 0.54 %}
{#- The probability of naming any feature, if none has moved. #}
{% set significance = 0.01 %}

{% if not headroom_has_evaluation_setting() -%}
-- The split is random.
select '' as feature, 0::double as shift_score, false as is_shifted, 0::double as z
limit 0
{%- else -%}
{% set layout = headroom_get_bit_layout(features) %}
{% set has_text = headroom_has_unstructured_feature(layout) %}
{% set max_values = [max_values, headroom_get_text_constant('max_shift_rows') * layout | length] | min if has_text else max_values %}
with comparison as (
    select has_held_out, (select count(*) > 0 from {{ test_rows }}) as has_test_rows from {{ settings }}
),

-- Test records are compared with all other records. Without them, the evaluation records are compared with the training records.
compared_rows as (
    select
        2 * count_id as count_id, cell_id, null::integer[] as test_codes, null::double[] as test_numbers, entity_id, records,
        is_evaluation and (has_held_out or not has_test_rows) as is_test
    from {{ counts }}
    cross join comparison
    where has_test_rows or is_evaluation or is_training
    union all
    select 2 * row_number() over (order by codes, entity_id) + 1, null, codes, numbers, entity_id, sum(records)::bigint, true
    from {{ test_rows }}
    group by codes, numbers, entity_id
),

sampled_rows as materialized (
    select *, {{ headroom_sample_binomial('records', 'fraction', 'shift sample', 'null::integer') }} as sampled_records
    from (
        select *, greatest({{ min_rows }}, {{ max_values }} / {{ layout | length }}) / count(*) over (partition by is_test) as fraction
        from compared_rows
    ) as fractions
    where sampled_records > 0
),

-- Entities alternate between two folds. Every other record draws its fold.
entity_folds as (
    select
        entity_id,
        row_number() over (order by bool_or(is_test), {{ headroom_sample_uniform('entity_id', 'shift fold') }}, entity_id) % 2
            as entity_fold
    from sampled_rows
    where entity_id is not null
    group by entity_id
),

fold_rows as materialized (
    select
        entity_id,
        is_test,
        coalesce(test_codes, {{ headroom_unpack_codes(layout, 'cell_keys') }}) as row_codes,
        test_numbers,
        coalesce(
            sampled_records * entity_fold, {{ headroom_sample_binomial('sampled_records', '0.5', 'shift fold', 'null::integer') }}
        ) as second_fold_records,
        [sampled_records - second_fold_records, second_fold_records] as fold_records
    from sampled_rows
    left join entity_folds using (entity_id)
    left join {{ cell_keys }} as cell_keys using (cell_id)
),

code_counts as materialized (
    select feature_id, code, fold, entity_id, is_test, min(test_number) as test_number, sum(records)::double as records
    from (
        select
            fold, entity_id, is_test, fold_records[fold] as records,
            generate_subscripts(row_codes, 1) as feature_id, unnest(row_codes) as code, unnest(test_numbers) as test_number
        from fold_rows
        cross join (values (1), (2)) as folds (fold)
        where fold_records[fold] > 0
    ) as row_values
    group by feature_id, code, fold, entity_id, is_test
),

pooled_values as (
    select feature_id, code, coalesce(min(number), min(test_number)) as number, sum(code_counts.records) as records
    from code_counts
    left join {{ feature_values }} using (feature_id, code)
    group by feature_id, code
),

-- Bins ignore which side a record is on. Rare values share one bin, which is where new categories show.
-- Each value of a free text or an embedding is a bin, which is scored by its terms.
value_bins as (
    select
        feature_id,
        code,
        case
            when number is not null and count(*) over same_kind > 2 * {{ quantile_bins }}
                then 'quantile ' || floor(
                    {{ quantile_bins }} * (sum(records) over (same_kind order by number, code) - records / 2) / sum(records) over same_kind
                )
            when records < {{ min_bin_records }} and not is_unstructured then 'rare'
            else 'code ' || code
        end as bin
    from pooled_values
    inner join {{ features }} using (feature_id)
    window same_kind as (partition by feature_id, number is null)
),

bin_counts as (
    select
        feature_id,
        fold,
        bin,
        sum(records * is_test::integer) as test_records,
        sum(records * (not is_test)::integer) as training_records,
        sum(test_records) over same_fold as test_total,
        sum(training_records) over same_fold as training_total
    from code_counts
    inner join value_bins using (feature_id, code)
    group by feature_id, fold, bin
    window same_fold as (partition by feature_id, fold)
),

-- The classifier: how far a bin's share of test records is above the overall share, in the other fold, with shrinkage.
scored_bins as materialized (
    select
        scored.*,
        coalesce(
            {{ 'text_score,' if has_text }}
            (other.test_records * other.training_total - other.training_records * other.test_total)
            / (other.test_total + other.training_total)
            / (other.test_records + other.training_records + {{ headroom_get_counting_constant('prior_records') }}),
            0
        ) as bin_score,
        scored.test_records + scored.training_records as records
    from bin_counts as scored
    {% if has_text -%}
    left join ({{ headroom_score_text_shift(texts, features, 'code_counts') }}) as text_scores using (feature_id, fold, bin)
    {%- endif %}
    left join bin_counts as other on (scored.feature_id, scored.bin) = (other.feature_id, other.bin) and scored.fold <> other.fold
    where scored.test_total > 0 and scored.training_total > 0
),

ranked_bins as materialized (
    select
        *,
        bin_score - sum(records * bin_score) over same_fold / (test_total + training_total) as centred_score,
        sum(training_records) over (same_fold order by bin_score)
        - sum(training_records) over (partition by feature_id, fold, bin_score) / 2 as training_records_below
    from scored_bins
    window same_fold as (partition by feature_id, fold)
),

-- The test statistic is the difference of the two sides' mean scores. Its sandwich variance sums each entity's terms first.
sandwich_variances as (
    select feature_id, fold, sum(squares) as sandwich_variance
    from (
        select feature_id, fold, if(entity_id is null, sum(records * term ** 2), sum(records * term) ** 2) as squares
        from (
            select feature_id, fold, entity_id, code_counts.records, centred_score / if(is_test, test_total, -training_total) as term
            from code_counts
            inner join value_bins using (feature_id, code)
            inner join ranked_bins using (feature_id, fold, bin)
        ) as terms
        group by feature_id, fold, entity_id
    ) as entity_terms
    group by feature_id, fold
),

-- The sandwich variance is too small if few test records miss a rare bin by chance, so the permutation variance is its minimum.
fold_scores as (
    select
        feature_id,
        sum(test_records * training_records_below) / test_total / training_total as auc,
        sum(centred_score * (test_records / test_total - training_records / training_total)) as difference,
        sqrt(greatest(sandwich_variance, sum(records * centred_score ** 2) / test_total / training_total)) as standard_error
    from ranked_bins
    inner join sandwich_variances using (feature_id, fold)
    group by feature_id, fold, test_total, training_total, sandwich_variance
),

-- Each fold trains the other's classifier, so their errors are added as if they were perfectly correlated.
-- If both sides have exactly the same values, as a panel does, the folds deviate in opposite ways and the AUC is under 0.5.
feature_scores as (
    select
        feature,
        {{ headroom_round_deterministic('greatest(avg(auc), 0.5)') }} as shift_score,
        round(coalesce({{ headroom_compute_ratio('sum(difference)', 'sum(standard_error)') }}, 0), 6) as z
    from {{ features }}
    left join fold_scores using (feature_id)
    group by feature
)

select
    feature,
    shift_score,
    shift_score >= {{ min_shift_score }}
    and z > {{ headroom_compute_normal_quantile('1 - ' ~ significance ~ ' / ' ~ layout | length) }} as is_shifted,
    z
from feature_scores
order by shift_score desc, feature asc
{%- endif %}
