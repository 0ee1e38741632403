{# What the data checks and feature_shift read of free text and embeddings. `texts` and `features` are the relations of
   headroom_texts and headroom_features. #}

{# Whether a row of the bit layout is free text or an embedding. Only then may a model read headroom_texts. #}
{% macro headroom_has_unstructured_feature(layout) %}
    {{ return(layout | selectattr('is_unstructured') | list | length > 0) }}
{% endmacro %}


{# The rows of `texts` for the features that are free text or embeddings, by feature_id. #}
{% macro headroom_select_unstructured_values(texts, features) -%}
    select feature_id, code, text, words, numbers from {{ texts }}
    inner join {{ features }} using (column_id)
    where is_unstructured
{%- endmacro %}


{# For each word of a free text and each class, the records of that class that have the word, and all those that do. #}
{% macro headroom_count_word_outcomes(texts, features, bin_outcomes) -%}
    select feature_id, outcome_id, word, sum(records) as records, sum(sum(records)) over (partition by feature_id, word) as word_records
    from (
        select feature_id, code as bin, unnest(list_distinct(words)) as word
        from ({{ headroom_select_unstructured_values(texts, features) }})
    )
    inner join {{ bin_outcomes }} using (feature_id, bin)
    group by feature_id, outcome_id, word
{%- endmacro %}


{# The free-text features that quote a number outcome. `record_pairs` has rows of `records` that differ in outcome. A text
   must hold its own record's outcome more often than the other's, by the share `min_excess` of the pairs. #}
{% macro headroom_find_quoted_outcomes(texts, features, cell_keys, outcome_scale, records, record_pairs, min_excess) -%}
    with quoted_numbers as (
        select
            row_index,
            feature_id,
            abs(outcome_mean + outcome_spread * outcome_number) as outcome,
            1e-6 * outcome_spread as tolerance,
            try_cast(regexp_extract_all(regexp_replace(coalesce(text, ''), ',(\d{3})', '\1', 'g'), '\d+(?:\.\d+)?') as double[]) as numbers
        from (
            select *, {{ headroom_unpack_joined_field('features', 'code') }} as code
            from {{ records }}
            inner join {{ cell_keys }} using (cell_id)
            cross join (select * from {{ features }} where is_unstructured) as features
        )
        inner join {{ texts }} using (column_id, code)
        cross join {{ outcome_scale }}
    )

    select own.feature_id
    from {{ record_pairs }}
    inner join quoted_numbers as own on higher_index = own.row_index
    inner join quoted_numbers as other on lower_index = other.row_index and own.feature_id = other.feature_id
    group by own.feature_id
    having avg(
        sign(len(list_filter(own.numbers, lambda number: abs(number - own.outcome) <= own.tolerance)))
        - sign(len(list_filter(own.numbers, lambda number: abs(number - other.outcome) <= own.tolerance)))
    ) >= {{ min_excess }}
{%- endmacro %}


{# For each fold and each value of a free text or embedding in `code_counts`, how much it resembles the other fold's test
   records more than its training records. This is a diagonal linear discriminant, on words or on dimensions. #}
{% macro headroom_score_text_shift(texts, features, code_counts) -%}
    with value_counts as (
        select
            feature_id, fold, code,
            sum(records * is_test::integer) / sum(sum(records * is_test::integer)) over same_fold as test_share,
            sum(records * (not is_test)::integer) / sum(sum(records * (not is_test)::integer)) over same_fold as training_share,
            sum(sum(records)) over same_fold as fold_records
        from {{ code_counts }}
        semi join (select feature_id from {{ features }} where is_unstructured) using (feature_id)
        group by feature_id, fold, code
        window same_fold as (partition by feature_id, fold)
    ),

    terms as materialized (
        select * from (
            select
                value_counts.*,
                numbers is null as is_word,
                unnest(coalesce(list_distinct(words), range(len(numbers))::varchar[])) as term,
                coalesce(unnest(numbers), is_word::integer)::double as weight
            from value_counts
            inner join ({{ headroom_select_unstructured_values(texts, features) }}) using (feature_id, code)
        )
        where isfinite(weight + test_share + training_share)
    ),

    -- A rare word's coefficient is shrunk, as a rare value's rate is. Rounding removes the effect of the order of the sums.
    coefficients as (
        select
            feature_id, fold, term,
            sum(weight * (test_share - training_share)) / nullif(
                sum(weight ** 2 * (test_share + training_share)) / 2 - (sum(weight * (test_share + training_share)) / 2) ** 2
                + if(bool_or(is_word), {{ headroom_get_counting_constant('prior_records') }} / min(fold_records), 1e-9 * avg(weight ** 2)),
                0
            ) as coefficient
        from terms
        group by feature_id, fold, term
    )

    select terms.feature_id, terms.fold, 'code ' || code as bin, round(sum(weight * coefficient), 6) as text_score
    from terms
    inner join coefficients on (terms.feature_id, terms.term) = (coefficients.feature_id, coefficients.term) and terms.fold <> coefficients.fold
    group by all
{%- endmacro %}
