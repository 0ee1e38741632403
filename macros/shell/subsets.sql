{% macro headroom_define_subset_scores(name, is_number) %}
    {% set query %}
        with selected_features as materialized (
            {{ headroom_select_features_by_name('(select unnest(feature_names::varchar[]) as name)') }}
        ),

        exact_cells as (
            select sum(records) as records, max(records) as majority_records, sum(total) as total, sum(squares) as squares
            from ({{ headroom_merge_cells('code') }})
            group by merged_key
        ),

        binned_cells as (
            {{ headroom_merge_cells('bin') }}
        ),

        subset_totals as (
            select
                (select coalesce(list(distinct feature order by feature), []) from selected_features) as features,
                count(*) as cells,
                count(*) filter (where records = 1) / sum(records) as alone_share
            from exact_cells
        )

        select * from subset_totals
        cross join ({{ headroom_select_subset_variance() if is_number else headroom_select_subset_accuracy() }})
    {% endset %}
    {{ headroom_define_table_macro(name, 'feature_names', "
        The hindsight bound, and the held-out " ~ ('variance explained' if is_number else 'information in bits') ~ ",
        when matching on only these features, as in subset_scores(['weather', 'lighting']).", query) }}
{% endmacro %}


{% macro headroom_select_subset_accuracy() %}
    with classes as (
        select * from {{ headroom_get_store_relation('class_splits') }}
    ),

    subset_counts as (
        select
            1 as subset,
            outcome_id,
            sum(merged.training_records) as training_records,
            sum(merged.validation_records * (classes.scored_records > 0)::integer) as scored_records
        from binned_cells as merged
        inner join classes using (outcome_id)
        group by grouping sets ((merged_key, outcome_id), (merged_key))
    )

    select (select sum(majority_records) / sum(records) from exact_cells) as accuracy_bound, bits
    from ({{ headroom_compute_information('subset_counts', 'subset', 'classes') }})
{% endmacro %}


{# The outcomes are standardised, so the unexplained share of their variance is the mean squared error. #}
{% macro headroom_select_subset_variance() %}
    with hindsight as (
        select sum({{ headroom_compute_centred_sum_of_squares('squares', 'total', 'records') }}) / sum(records) as unexplained_share
        from exact_cells
    ),

    held_out as (
        select
            {{ headroom_compute_ratio('sum(' ~ headroom_compute_error_reduction('validation_records') ~ ')', 'sum(validation_squares)') }}
                as explained_share
        from (select sum(columns('^(training|validation)_')) from binned_cells group by merged_key)
    )

    select
        {{ headroom_round_deterministic('1 - unexplained_share') }} as r_squared_bound,
        {{ headroom_convert_to_outcome_units('sqrt(unexplained_share)') }} as rmse_bound,
        {{ headroom_round_deterministic('explained_share') }} as variance_explained
    from hindsight
    cross join held_out
    cross join {{ headroom_get_published_relation('run') }}
{% endmacro %}


{# Records by outcome, after merging the cells that agree on the features in the CTE selected_features. #}
{% macro headroom_merge_cells(packing) %}
    select
        list_transform({{ packing }}s, lambda word, word_index: word & masks[word_index]) as merged_key,
        outcome_id,
        sum(columns('(records|total|squares)$'))
    from {{ headroom_get_store_relation('cell_outcomes') }}
    inner join {{ headroom_get_store_relation('cell_keys') }} using (cell_id)
    cross join (
        select list(mask order by word) as masks
        from (
            select word, coalesce(bit_or(((1::bigint << {{ packing }}_bits) - 1) << {{ packing }}_shift), 0) as mask
            from (select distinct {{ packing }}_word as word from {{ headroom_get_store_relation('features') }})
            left join selected_features on word = {{ packing }}_word
            group by word
        )
    )
    group by all
{% endmacro %}
