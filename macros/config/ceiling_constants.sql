{# The tuned constants of the SQL from the predictions layer down, each with its reason. #}
{% macro headroom_get_constant(name) %}
    {% set constants = {} %}

    {# THE CEILING: docs/ceiling.md #}
    {# A normal approximation is unreliable with fewer independent records, in total or of a class. #}
    {% do constants.update(min_records=50) %}
    {# The reference model learns little from so few duplicates, so these cells get their own excess risk estimate. #}
    {% do constants.update(max_small_cell_records=3) %}
    {# Duplicates say something about singletons only if they hold this share of the records. Fewer are mostly stray copies. #}
    {% do constants.update(min_duplicate_share=0.03) %}
    {# If each doubling of the records gains 0.9 of the previous one, all future doublings together gain 9 times the last. #}
    {% do constants.update(extrapolation_factor=9) %}
    {# A curve whose slope is falling flattens sooner than that, and one whose slope is rising later. So the slope is multiplied
       by its ratio from one doubling to the next, within these limits. #}
    {% do constants.update(min_slope_ratio=0.7, max_slope_ratio=1.3) %}
    {# A learning curve is accelerating if its last step is significantly over twice its first. Ordinary tables reach 1.8. #}
    {% do constants.update(acceleration_factor=2) %}
    {# Learning has only just begun if the last two doublings gave a larger share of the skill. Real tables have about 0.4. #}
    {% do constants.update(max_recent_skill_share=0.6) %}
    {# Such a curve has no slope to extrapolate yet. On real tables with many rare categories, more records then removed up to
       a third of the squared error. #}
    {% do constants.update(early_excess_risk=0.4) %}
    {# Similarity approximates the probability that two records agree on three given features. In simulations, neighbours
       with a similarity under 0.4 failed to reveal a hidden parity rule. #}
    {% do constants.update(interaction_order=3, min_similarity=0.4) %}
    {# A numeric feature with fewer distinct values may be a code, so its distances are those of a category. #}
    {% do constants.update(min_ordered_values=9) %}
    {# Multiples of the worth (the minimum effect size). A verdict is about gains over twice it; gains under half are not reported. #}
    {% do constants.update(clear_gain_factor=2, slight_gain_factor=0.5) %}

    {# THE ADVICE: docs/decision.md #}
    {# The default worth: 0.01, or a tenth of the gap to a perfect score if that is less. For a loss, 2% of its value. #}
    {% do constants.update(default_worth=0.01, worth_gap_fraction=0.1, min_worth=0.001, worth_loss_fraction=0.02) %}
    {# A gain in recall must add this many true positives, since one or two are no reason to act. #}
    {% do constants.update(min_added_true_positives=3) %}
    {# Decay is the ratio of a doubling's gain to that of the previous one. The minimum is that of a smooth simulated table, and
       the maximum that of a real table whose learning curve is still accelerating. #}
    {% do constants.update(min_decay=0.55, max_likely_decay=0.99, max_decay=1.3) %}
    {# A table's own decay is measured on small fits. Real curves flatten more slowly after that, so it is multiplied by this. #}
    {% do constants.update(decay_correction_factor=1.2) %}
    {# Pretrained tabular models behave as if they had more records. On eight public tables, the high forecast for this multiple
       covers their published lead. #}
    {% do constants.update(pretrained_record_multiple=3) %}
    {# A standard error covers only the sampling of the scored records. Training adds about as much variance, hence sqrt(2). #}
    {% do constants.update(training_variance_factor=1.4) %}
    {# A candidate that more of the records have would gain about the same if all had it, so it is priced only once. #}
    {% do constants.update(max_filled_share=0.9) %}
    {# Predictions that are biased by half a standard deviation, and score worse than the mean, are probably on another scale. #}
    {% do constants.update(max_prediction_bias=0.5) %}
    {# A collapse is a drop in up to the last 4 periods. It must be 3 standard errors, since several starts are tried and periods
       vary by more than sampling explains, and it must lose a tenth of the score's distance from the baseline. #}
    {% do constants.update(max_collapsed_periods=4, collapse_z=3, min_collapse_share=0.1) %}
    {# A segment is named as hard if its loss per record is this multiple of the table's. #}
    {% do constants.update(min_segment_loss_ratio=1.15) %}
    {# To detect heavy tails: the worst 1% of records have 8% of the squared error if errors are normal, and 55% if log-normal. #}
    {% do constants.update(heavy_tail_share=0.01) %}

    {# LABEL NOISE: docs/rows.md #}
    {# The shares of the most confident records that are tried. The z of a 95% interval has Bonferroni's correction for five. #}
    {% do constants.update(confident_shares=[0.05, 0.1, 0.2, 0.4, 0.8], label_noise_z=2.576) %}
    {# The set with the lowest upper end at this z is used. With a lower one, a small set often wins by chance. #}
    {% do constants.update(confident_set_z=4) %}
    {# Wrong labels are mentioned from this rate and this share of the error. With a tenth of their labels flipped, most real
       tables have a larger share, and without, most have under 0.15. #}
    {% do constants.update(min_label_error_rate=0.02, min_label_error_share=0.4) %}
    {# A weak signal gives a high limit too, so the share must also be this multiple of the rate over that of a random guess.
       Correct labels with a ROC AUC of 0.66 gave 1.3. #}
    {% do constants.update(min_error_share_per_rate=1.5) %}
    {# From this share of the error, the summary says "nearly all". #}
    {% do constants.update(near_total_error_share=0.9) %}
    {# Confident predictions that do not halve the error rate of the largest class show a weak signal, not wrong labels. #}
    {% do constants.update(max_confident_error_ratio=0.5) %}

    {# COMPUTATION: these set the precision or length of a result, not what it estimates #}
    {# 100 jackknife batches give a standard error to within about 7%. For a ranking's error, records are grouped into 64 bins. #}
    {% do constants.update(batches=100, ranking_bin_count=64) %}
    {# The cost model of the budgets in docs/settings.md, and the share reserved for rare classes and audited records. #}
    {% do constants.update(max_rows_per_cell=20, min_sampled_rows=400, min_costed_features=20, max_compared_terms=2000) %}
    {% do constants.update(reserved_share=0.25) %}
    {# The size of a simulated better model, in records times classes, and signal strengths that remove from 0.3% to nearly
       all of the squared error. #}
    {% do constants.update(simulated_terms=10000, signal_strengths=[0, 0.04, 0.1, 0.22, 0.36, 0.52, 0.7]) %}
    {# The neighbours kept for a record, the sort orders that find them, and the random pairs that give the mean distance. #}
    {% do constants.update(neighbour_count=6, sort_order_count=8, random_pair_count=5000) %}
    {# Limits on how many columns are tested and how many segments are listed. #}
    {% do constants.update(max_diagnostic_features=2, max_single_candidates=5) %}
    {% do constants.update(max_paired_features=8, max_listed_segments=10) %}
    {# The values of a column in headroom_segments that are scored singly: enough for the states of a country. #}
    {% do constants.update(max_segment_values=60) %}
    {# With 40 steps for each factor of 10, the records needed for a target are resolved to within 6%. #}
    {% do constants.update(max_forecast_multiple=100, forecast_steps_per_decade=40) %}

    {{ return(constants[name]) }}
{% endmacro %}
