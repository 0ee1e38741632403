{# The tuned constants of the descriptive analyses and of the summary's statements about them, each with its reason. #}
{% macro headroom_get_counting_constant(name) %}
    {% set constants = {} %}

    {# The share of the records that is held out, at random or as the latest. A time split that holds out over 60% leaves
       too few to train on. #}
    {% do constants.update(held_out_share=0.2, max_held_out_share=0.6) %}
    {# Up to 12 distinct times, such as the months of a year, are one period each. More are cut into deciles. #}
    {% do constants.update(max_single_periods=12, periods=10) %}
    {# A cell's class shares are shrunk toward the overall shares by this many pseudo-records, which limits a small cell's loss. #}
    {% do constants.update(prior_records=10) %}
    {# A number's exact values are scored as well as its bins if they average this many records. With fewer, the prior dominates. #}
    {% do constants.update(min_records_per_exact_value=10) %}
    {# Random orders of the features: enough for a smooth mean at each size. #}
    {% do constants.update(max_chains=8) %}
    {# Chains are rolled up in one batch up to this many rows in total, which takes about half a gigabyte. #}
    {% do constants.update(max_rollup_rows=1500000) %}
    {# Every subset size up to 20, and beyond that a third more each time, as the curve is flat by then. #}
    {% do constants.update(max_dense_subset_size=20, size_growth=4 / 3) %}
    {# DuckDB counts single features fastest in narrow queries of this many grouping sets. #}
    {% do constants.update(grouping_sets_per_query=4) %}
    {# With this many flagged pairs expected by chance, a lift has a relative error of about 10%. #}
    {% do constants.update(min_reliable_pairs=100) %}
    {# A separate lift per anchor is slower to compute, so it gets a thirtieth of the budget and four distances. #}
    {% do constants.update(lift_budget_share=1 / 30, lift_distances=4) %}
    {# As many mixed cells as a reader will look through. #}
    {% do constants.update(max_listed_cells=20) %}
    {# The usual disclosure threshold: a segment with fewer entities could describe one person. The report has the same for cells. #}
    {% do constants.update(min_segment_entities=5) %}
    {# Drawing a cell's class counts in one period costs about as much as shuffling this many records. #}
    {% do constants.update(cell_draw_cost=1000) %}

    {# A share of fewer records can be off by over 14 percentage points, so no statement quotes it. #}
    {% do constants.update(statement_records=50) %}
    {# The summary ignores duplicate feature vectors under this share of the records, since they cannot move a bound by half a point. #}
    {% do constants.update(statement_twin_share=0.01) %}
    {# The summary quotes a lift only if its standard error is within a fifth of it, or within 0.2 for a lift under 1. #}
    {% do constants.update(lift_error=0.2) %}
    {# The usual significance level. #}
    {% do constants.update(significance=0.05) %}
    {# The summary names the top few features, if each carries at least a thousandth of a bit. #}
    {% do constants.update(named_features=3, named_bits=0.001) %}
    {# More warnings would push the answer off the report's first page. `findings` has them all. #}
    {% do constants.update(max_warnings=5) %}
    {# A minute's reading is 200 words, and the lines that name the database and the report take five. #}
    {% do constants.update(max_summary_words=195) %}

    {{ return(constants[name]) }}
{% endmacro %}
