macros:
  - name: test_headroom_target_within_reach
    description: >
      A dbt test for your own model. It fails if a wanted score is past its ceiling, or if a finding is urgent, and says
      why.
  - name: headroom_get_default_settings
    description: >
      Every setting, without its `headroom_` prefix, with its default.
  - name: headroom_get_metrics
    description: >
      One row for each metric: its name, direction, range and the kind of outcome that it suits. A new metric starts
      here.
  - name: headroom_get_learners
    description: >
      One row for each kind of model that Headroom can fit.
  - name: headroom_get_default_budgets
    description: >
      How much work each costly analysis may do before it samples.
  - name: headroom_get_constant
    description: >
      The tuned figures of the ceiling and the advice, each with its reason.
  - name: headroom_get_counting_constant
    description: >
      The tuned figures of the counting analyses, each with its reason.
  - name: headroom_get_check_constant
    description: >
      The tuned figures of the checks for leaks, entities and copies, each with its reason.
  - name: headroom_get_pattern_constant
    description: >
      The tuned constants of the residual scan, each with its reason.
  - name: headroom_get_derived_keys
    description: >
      One row for each key that the residual scan derives from a feature, such as its last digit.
  - name: headroom_get_outcome_constant
    description: >
      The tuned constants of the task type and of the checks for sentinels and rescaled predictions, each with its reason.
  - name: headroom_evaluate_order
    description: >
      Tests whether an outcome of 11 to 50 whole numbers is ordered, as a rating is, or is a class code.
  - name: headroom_get_input
    description: >
      Your table, checked against the settings: the SQL that reads it, and each column's role.
  - name: headroom_add_test_records
    description: >
      Matches the columns of `headroom_test_records` to the records'. Its rows with an outcome are appended under a
      held-out mark, and the others are left for `headroom_test_rows`.
  - name: headroom_count_raw_rows
    description: >
      The one pass over the records: a plain `GROUP BY` on the raw values of every column in use. Spark runs the same
      SQL. Columns go by position, so that none of your names meets one of Headroom's.
  - name: headroom_encode_rows
    description: >
      Replaces each raw value of the tally by its code, and packs a row's codes into words. Rows with equal words are
      one cell.
  - name: headroom_define_packing
    description: >
      Defines the DuckDB macros that pack and unpack codes. A word is a 63-bit integer with a field for each feature.
      For example, if `weather` has 4 values and `lighting` has 3, each takes 2 bits, and the codes 3 and 1 make the
      word 3 + 1 x 4 = 7. Grouping by one word is grouping by both features, and the mask 3 keeps only `weather`.
  - name: headroom_define_sampling
    description: >
      Defines the DuckDB macros for random draws. A draw depends only on the seed, a salt that names its use, and a
      row's number, so results do not depend on row order or on threads.
  - name: headroom_count_by_feature
    description: >
      Records by outcome for each value of each feature, as `GROUPING SETS` with one set for each feature.
  - name: headroom_aggregate_chains
    description: >
      Counts the cells of ever smaller subsets of the features. A chain is a random order of the features, and each step
      drops the last. One `GROUPING SETS` query gives both the totals of a subset's cells and the cells of the next
      smaller subset.
  - name: headroom_compute_information
    description: >
      Held-out information in bits: how much better a cell's shrunk class shares predict the validation records than the
      overall shares do.
  - name: headroom_compute_bit_planes
    description: >
      Regroups a row's words so that plane j holds bit j of every feature. `headroom_compute_hamming_distance` compares these.
  - name: headroom_compute_hamming_distance
    description: >
      On how many features two rows differ: the count of positions at which any of their planes differ.
  - name: headroom_compute_fano_floor
    description: >
      The least error rate that Fano's inequality allows for this much uncertainty.
  - name: headroom_describe_cells
    description: >
      Adds to each cell a map from its features' names to their values.
  - name: headroom_publish
    description: >
      Copies the public models to the results' schema, without their prefix, in one transaction.
  - name: headroom_define_subset_scores
    description: >
      Defines the shell's `subset_scores(['a', 'b'])`: the hindsight bound and the held-out signal when matching on only
      those features.
  - name: headroom_define_outcomes_where
    description: >
      Defines the shell's `outcomes_where({a: ['x', 'y']})`: the outcomes of the records with those values.
  - name: headroom_define_rows_of_cell
    description: >
      Defines the shell's `rows_of_cell('orders', 17)`: a cell's original rows.
  - name: headroom_define_flagging_for_budget
    description: >
      Defines the shell's `flagging_for_budget(0.05)`: the threshold that finds most while flagging at most that share.
  - name: headroom_define_flagging_for_cost
    description: >
      Defines the shell's `flagging_for_cost(20)`: the cheapest threshold when a miss costs that many false alarms.
  - name: headroom_define_flagged_cells
    description: >
      Defines the shell's `flagged_cells(0.25)`: the cells whose training rate reaches that threshold.

  # Helpers, which the docs site leaves out.
  - {name: headroom_add_count_setting, docs: &hidden {show: false}}
  - {name: headroom_add_parsed_value, docs: *hidden}
  - {name: headroom_add_related_tables, docs: *hidden}
  - {name: headroom_add_sample_keys, docs: *hidden}
  - {name: headroom_add_segment_ids, docs: *hidden}
  - {name: headroom_add_test_only_columns, docs: *hidden}
  - {name: headroom_aggregate_by_cell_size, docs: *hidden}
  - {name: headroom_aggregate_jackknife_deltas, docs: *hidden}
  - {name: headroom_aggregate_segment, docs: *hidden}
  - {name: headroom_align_test_table, docs: *hidden}
  - {name: headroom_append_test_rows, docs: *hidden}
  - {name: headroom_apply_decision_rule, docs: *hidden}
  - {name: headroom_apply_decision_rule_to_class, docs: *hidden}
  - {name: headroom_apply_formula, docs: *hidden}
  - {name: headroom_assign_batch_and_perturbation, docs: *hidden}
  - {name: headroom_assign_roles, docs: *hidden}
  - {name: headroom_build_raw_rows_query, docs: *hidden}
  - {name: headroom_build_report_request, docs: *hidden}
  - {name: headroom_call_plugin, docs: *hidden}
  - {name: headroom_call_report_function, docs: *hidden}
  - {name: headroom_can_have_held_out, docs: *hidden}
  - {name: headroom_can_name_files, docs: *hidden}
  - {name: headroom_cast_to_enums, docs: *hidden}
  - {name: headroom_cast_to_text, docs: *hidden}
  - {name: headroom_check_choices, docs: *hidden}
  - {name: headroom_check_duckdb_settings, docs: *hidden}
  - {name: headroom_check_materializations, docs: *hidden}
  - {name: headroom_check_number, docs: *hidden}
  - {name: headroom_check_outcome, docs: *hidden}
  - {name: headroom_check_related_settings, docs: *hidden}
  - {name: headroom_check_result_names, docs: *hidden}
  - {name: headroom_check_selection, docs: *hidden}
  - {name: headroom_check_settings, docs: *hidden}
  - {name: headroom_check_test_table, docs: *hidden}
  - {name: headroom_check_whole_number, docs: *hidden}
  - {name: headroom_clear_work_schema, docs: *hidden}
  - {name: headroom_combine_key_parts, docs: *hidden}
  - {name: headroom_combine_spellings, docs: *hidden}
  - {name: headroom_compute_baseline_bits, docs: *hidden}
  - {name: headroom_compute_capped_distance, docs: *hidden}
  - {name: headroom_compute_centred_sum_of_squares, docs: *hidden}
  - {name: headroom_compute_completeness, docs: *hidden}
  - {name: headroom_compute_concordance, docs: *hidden}
  - {name: headroom_compute_error_reduction, docs: *hidden}
  - {name: headroom_compute_field_end, docs: *hidden}
  - {name: headroom_compute_fingerprints, docs: *hidden}
  - {name: headroom_compute_large_cell_size, docs: *hidden}
  - {name: headroom_compute_leak_score, docs: *hidden}
  - {name: headroom_compute_log_loss, docs: *hidden}
  - {name: headroom_compute_normal_quantile, docs: *hidden}
  - {name: headroom_compute_plogp, docs: *hidden}
  - {name: headroom_compute_ratio, docs: *hidden}
  - {name: headroom_compute_row_loss, docs: *hidden}
  - {name: headroom_compute_t_95, docs: *hidden}
  - {name: headroom_compute_threshold_leak_score, docs: *hidden}
  - {name: headroom_compute_training_mean, docs: *hidden}
  - {name: headroom_compute_wilson_high, docs: *hidden}
  - {name: headroom_convert_chi_squared_z, docs: *hidden}
  - {name: headroom_convert_gain_to_excess_risk, docs: *hidden}
  - {name: headroom_convert_intervals, docs: *hidden}
  - {name: headroom_convert_test_value, docs: *hidden}
  - {name: headroom_convert_to_outcome_units, docs: *hidden}
  - {name: headroom_count_bits, docs: *hidden}
  - {name: headroom_count_entities, docs: *hidden}
  - {name: headroom_count_feature_outcome_pairs, docs: *hidden}
  - {name: headroom_count_raw_values, docs: *hidden}
  - {name: headroom_count_word_outcomes, docs: *hidden}
  - {name: headroom_create_records_view, docs: *hidden}
  - {name: headroom_create_spelling_lookup, docs: *hidden}
  - {name: headroom_declare_input_references, docs: *hidden}
  - {name: headroom_define_sql_macros, docs: *hidden}
  - {name: headroom_define_table_macro, docs: *hidden}
  - {name: headroom_describe_checked_input, docs: *hidden}
  - {name: headroom_describe_input, docs: *hidden}
  - {name: headroom_describe_key_field, docs: *hidden}
  - {name: headroom_describe_outcome, docs: *hidden}
  - {name: headroom_describe_relation, docs: *hidden}
  - {name: headroom_describe_value_field, docs: *hidden}
  - {name: headroom_detect_decimal_marks, docs: *hidden}
  - {name: headroom_escape_jinja, docs: *hidden}
  - {name: headroom_estimate_numbers, docs: *hidden}
  - {name: headroom_execute_sql, docs: *hidden}
  - {name: headroom_explain_failure, docs: *hidden}
  - {name: headroom_extend_history, docs: *hidden}
  - {name: headroom_extract_bits, docs: *hidden}
  - {name: headroom_extrapolate_slope, docs: *hidden}
  - {name: headroom_find_analysis, docs: *hidden}
  - {name: headroom_find_columns, docs: *hidden}
  - {name: headroom_find_columns_by_name, docs: *hidden}
  - {name: headroom_find_identifier_fields, docs: *hidden}
  - {name: headroom_find_locale_formats, docs: *hidden}
  - {name: headroom_find_positions, docs: *hidden}
  - {name: headroom_find_quoted_outcomes, docs: *hidden}
  - {name: headroom_find_related_keys, docs: *hidden}
  - {name: headroom_find_relation, docs: *hidden}
  - {name: headroom_flatten_structs, docs: *hidden}
  - {name: headroom_format_amount, docs: *hidden}
  - {name: headroom_format_bin_range, docs: *hidden}
  - {name: headroom_format_canonical_number, docs: *hidden}
  - {name: headroom_format_count, docs: *hidden}
  - {name: headroom_format_derivation, docs: *hidden}
  - {name: headroom_format_event_steps, docs: *hidden}
  - {name: headroom_format_gain, docs: *hidden}
  - {name: headroom_format_gain_interval, docs: *hidden}
  - {name: headroom_format_gain_unit, docs: *hidden}
  - {name: headroom_format_integer, docs: *hidden}
  - {name: headroom_format_issue_class, docs: *hidden}
  - {name: headroom_format_issue_message, docs: *hidden}
  - {name: headroom_format_issue_question, docs: *hidden}
  - {name: headroom_format_issue_warning, docs: *hidden}
  - {name: headroom_format_learner_name, docs: *hidden}
  - {name: headroom_format_metric_name, docs: *hidden}
  - {name: headroom_format_money, docs: *hidden}
  - {name: headroom_format_named_score, docs: *hidden}
  - {name: headroom_format_names, docs: *hidden}
  - {name: headroom_format_percent, docs: *hidden}
  - {name: headroom_format_percent_upper_bound, docs: *hidden}
  - {name: headroom_format_plugin_call, docs: *hidden}
  - {name: headroom_format_quoted, docs: *hidden}
  - {name: headroom_format_recall_phrase, docs: *hidden}
  - {name: headroom_format_related_query, docs: *hidden}
  - {name: headroom_format_rounded_integer, docs: *hidden}
  - {name: headroom_format_row_order_evidence, docs: *hidden}
  - {name: headroom_format_row_order_remedy, docs: *hidden}
  - {name: headroom_format_score, docs: *hidden}
  - {name: headroom_format_short_name, docs: *hidden}
  - {name: headroom_format_table_reference, docs: *hidden}
  - {name: headroom_format_time, docs: *hidden}
  - {name: headroom_format_truncated_list, docs: *hidden}
  - {name: headroom_get_all_settings, docs: *hidden}
  - {name: headroom_get_analysis_name, docs: *hidden}
  - {name: headroom_get_bit_layout, docs: *hidden}
  - {name: headroom_get_budget, docs: *hidden}
  - {name: headroom_get_chain_plan, docs: *hidden}
  - {name: headroom_get_checkable_kinds, docs: *hidden}
  - {name: headroom_get_chosen_metric, docs: *hidden}
  - {name: headroom_get_class_set, docs: *hidden}
  - {name: headroom_get_cluster_id, docs: *hidden}
  - {name: headroom_get_column_by_role, docs: *hidden}
  - {name: headroom_get_combination_formulas, docs: *hidden}
  - {name: headroom_get_comparison_formulas, docs: *hidden}
  - {name: headroom_get_currency_pattern, docs: *hidden}
  - {name: headroom_get_distance_cost, docs: *hidden}
  - {name: headroom_get_given_vars, docs: *hidden}
  - {name: headroom_get_grain_columns, docs: *hidden}
  - {name: headroom_get_history_relation, docs: *hidden}
  - {name: headroom_get_limit, docs: *hidden}
  - {name: headroom_get_min_leak_score, docs: *hidden}
  - {name: headroom_get_missing_markers, docs: *hidden}
  - {name: headroom_get_named_result_relation, docs: *hidden}
  - {name: headroom_get_named_store_relation, docs: *hidden}
  - {name: headroom_get_numeric_prediction_columns, docs: *hidden}
  - {name: headroom_get_perturbation_size, docs: *hidden}
  - {name: headroom_get_plane_blocks, docs: *hidden}
  - {name: headroom_get_published_relation, docs: *hidden}
  - {name: headroom_get_referenced_relation, docs: *hidden}
  - {name: headroom_get_related_constant, docs: *hidden}
  - {name: headroom_get_related_relation, docs: *hidden}
  - {name: headroom_get_requested_metrics, docs: *hidden}
  - {name: headroom_get_requesting_setting, docs: *hidden}
  - {name: headroom_get_result_relation, docs: *hidden}
  - {name: headroom_get_sample_columns, docs: *hidden}
  - {name: headroom_get_setting, docs: *hidden}
  - {name: headroom_get_shell_macros, docs: *hidden}
  - {name: headroom_get_signature, docs: *hidden}
  - {name: headroom_get_split_scores, docs: *hidden}
  - {name: headroom_get_sql_macro_name, docs: *hidden}
  - {name: headroom_get_store_queries, docs: *hidden}
  - {name: headroom_get_store_relation, docs: *hidden}
  - {name: headroom_get_custom_estimators, docs: *hidden}
  - {name: headroom_get_text_constant, docs: *hidden}
  - {name: headroom_get_type_kind, docs: *hidden}
  - {name: headroom_get_unspaced_scripts, docs: *hidden}
  - {name: headroom_get_var, docs: *hidden}
  - {name: headroom_get_work_relation, docs: *hidden}
  - {name: headroom_get_z_90, docs: *hidden}
  - {name: headroom_get_z_95, docs: *hidden}
  - {name: headroom_group_by_training_count, docs: *hidden}
  - {name: headroom_has_autocorrelated_outcome, docs: *hidden}
  - {name: headroom_has_candidates, docs: *hidden}
  - {name: headroom_has_evaluation_counts, docs: *hidden}
  - {name: headroom_has_evaluation_setting, docs: *hidden}
  - {name: headroom_has_interpolated_predictions, docs: *hidden}
  - {name: headroom_has_metric_trait, docs: *hidden}
  - {name: headroom_has_only_labels, docs: *hidden}
  - {name: headroom_has_outcome, docs: *hidden}
  - {name: headroom_has_report, docs: *hidden}
  - {name: headroom_has_segments, docs: *hidden}
  - {name: headroom_has_several_words, docs: *hidden}
  - {name: headroom_has_stored_text_column, docs: *hidden}
  - {name: headroom_has_too_many_classes, docs: *hidden}
  - {name: headroom_has_unique_key, docs: *hidden}
  - {name: headroom_has_unstructured_feature, docs: *hidden}
  - {name: headroom_infer_lossless_type, docs: *hidden}
  - {name: headroom_infer_outcome_type, docs: *hidden}
  - {name: headroom_interpolate_gap_fraction, docs: *hidden}
  - {name: headroom_is_building, docs: *hidden}
  - {name: headroom_is_continuous, docs: *hidden}
  - {name: headroom_is_evaluation, docs: *hidden}
  - {name: headroom_is_flag, docs: *hidden}
  - {name: headroom_is_full_build, docs: *hidden}
  - {name: headroom_is_in_segment_sample, docs: *hidden}
  - {name: headroom_is_input_unchanged, docs: *hidden}
  - {name: headroom_is_list, docs: *hidden}
  - {name: headroom_is_named_like_a_key, docs: *hidden}
  - {name: headroom_is_nearly_all, docs: *hidden}
  - {name: headroom_is_number_outcome, docs: *hidden}
  - {name: headroom_is_ordered_outcome, docs: *hidden}
  - {name: headroom_is_placeholder, docs: *hidden}
  - {name: headroom_is_reference, docs: *hidden}
  - {name: headroom_is_row_order_split, docs: *hidden}
  - {name: headroom_is_sentence, docs: *hidden}
  - {name: headroom_is_standalone, docs: *hidden}
  - {name: headroom_is_valid_count, docs: *hidden}
  - {name: headroom_key_spellings, docs: *hidden}
  - {name: headroom_list_candidate_names, docs: *hidden}
  - {name: headroom_list_derived_columns, docs: *hidden}
  - {name: headroom_list_detectors, docs: *hidden}
  - {name: headroom_list_distance_features, docs: *hidden}
  - {name: headroom_list_estimator_names, docs: *hidden}
  - {name: headroom_list_metrics, docs: *hidden}
  - {name: headroom_list_model_ids, docs: *hidden}
  - {name: headroom_list_prediction_names, docs: *hidden}
  - {name: headroom_list_probability_columns, docs: *hidden}
  - {name: headroom_list_public_models, docs: *hidden}
  - {name: headroom_list_related_locations, docs: *hidden}
  - {name: headroom_list_related_tables, docs: *hidden}
  - {name: headroom_list_requested_groups, docs: *hidden}
  - {name: headroom_list_sample_keys, docs: *hidden}
  - {name: headroom_list_schema_relations, docs: *hidden}
  - {name: headroom_list_selected_model_ids, docs: *hidden}
  - {name: headroom_list_spellings, docs: *hidden}
  - {name: headroom_list_test_notes, docs: *hidden}
  - {name: headroom_list_words, docs: *hidden}
  - {name: headroom_lock_work_schema, docs: *hidden}
  - {name: headroom_match_class, docs: *hidden}
  - {name: headroom_match_class_in_list, docs: *hidden}
  - {name: headroom_match_date_outline, docs: *hidden}
  - {name: headroom_match_decimal_mark, docs: *hidden}
  - {name: headroom_match_keys, docs: *hidden}
  - {name: headroom_merge_cells, docs: *hidden}
  - {name: headroom_name_derived_column, docs: *hidden}
  - {name: headroom_normalize_count, docs: *hidden}
  - {name: headroom_normalize_names, docs: *hidden}
  - {name: headroom_normalize_text, docs: *hidden}
  - {name: headroom_normalize_timestamp, docs: *hidden}
  - {name: headroom_normalize_typography, docs: *hidden}
  - {name: headroom_open_related_table, docs: *hidden}
  - {name: headroom_open_table, docs: *hidden}
  - {name: headroom_parse_clock_time, docs: *hidden}
  - {name: headroom_parse_duration, docs: *hidden}
  - {name: headroom_parse_infinity, docs: *hidden}
  - {name: headroom_parse_locale_dates, docs: *hidden}
  - {name: headroom_parse_locale_durations, docs: *hidden}
  - {name: headroom_parse_locale_numbers, docs: *hidden}
  - {name: headroom_parse_locale_values, docs: *hidden}
  - {name: headroom_parse_number, docs: *hidden}
  - {name: headroom_parse_numeric_date, docs: *hidden}
  - {name: headroom_parse_probability, docs: *hidden}
  - {name: headroom_parse_scale_suffix, docs: *hidden}
  - {name: headroom_parse_spellings, docs: *hidden}
  - {name: headroom_parse_textual_date, docs: *hidden}
  - {name: headroom_parse_time_of_day, docs: *hidden}
  - {name: headroom_parse_timestamp, docs: *hidden}
  - {name: headroom_plan_event_times, docs: *hidden}
  - {name: headroom_plan_related_table, docs: *hidden}
  - {name: headroom_print_summary, docs: *hidden}
  - {name: headroom_publish_if_complete, docs: *hidden}
  - {name: headroom_publish_shell_macros, docs: *hidden}
  - {name: headroom_quote_array, docs: *hidden}
  - {name: headroom_quote_derived_column, docs: *hidden}
  - {name: headroom_quote_identifier, docs: *hidden}
  - {name: headroom_quote_literal, docs: *hidden}
  - {name: headroom_quote_literals, docs: *hidden}
  - {name: headroom_quote_map, docs: *hidden}
  - {name: headroom_raise_related_error, docs: *hidden}
  - {name: headroom_raise_setting_error, docs: *hidden}
  - {name: headroom_read_fields, docs: *hidden}
  - {name: headroom_release_work_schema, docs: *hidden}
  - {name: headroom_rename_columns_by_position, docs: *hidden}
  - {name: headroom_repeat_per_word, docs: *hidden}
  - {name: headroom_replace_relation, docs: *hidden}
  - {name: headroom_require_classes, docs: *hidden}
  - {name: headroom_resample_external_counts, docs: *hidden}
  - {name: headroom_resolve_candidate_groups, docs: *hidden}
  - {name: headroom_resolve_checked_names, docs: *hidden}
  - {name: headroom_resolve_input, docs: *hidden}
  - {name: headroom_resolve_metric_name, docs: *hidden}
  - {name: headroom_round_deterministic, docs: *hidden}
  - {name: headroom_sample_binomial, docs: *hidden}
  - {name: headroom_sample_entity_sign, docs: *hidden}
  - {name: headroom_sample_sign, docs: *hidden}
  - {name: headroom_sample_uniform, docs: *hidden}
  - {name: headroom_score_text_shift, docs: *hidden}
  - {name: headroom_select_answer, docs: *hidden}
  - {name: headroom_select_answer_rule, docs: *hidden}
  - {name: headroom_select_best_class, docs: *hidden}
  - {name: headroom_select_candidate_groups, docs: *hidden}
  - {name: headroom_select_cells, docs: *hidden}
  - {name: headroom_select_column_kinds, docs: *hidden}
  - {name: headroom_select_distinct_patterns, docs: *hidden}
  - {name: headroom_select_earlier_builds, docs: *hidden}
  - {name: headroom_select_entity_batches, docs: *hidden}
  - {name: headroom_select_features_by_name, docs: *hidden}
  - {name: headroom_select_filled_rows, docs: *hidden}
  - {name: headroom_select_flagging_rules, docs: *hidden}
  - {name: headroom_select_gate_failures, docs: *hidden}
  - {name: headroom_select_holdout_values, docs: *hidden}
  - {name: headroom_select_input_columns, docs: *hidden}
  - {name: headroom_select_label_statement, docs: *hidden}
  - {name: headroom_select_leading_rows, docs: *hidden}
  - {name: headroom_select_numbered_rows, docs: *hidden}
  - {name: headroom_select_pattern_excess_risks, docs: *hidden}
  - {name: headroom_select_pattern_tests, docs: *hidden}
  - {name: headroom_select_row_block_folds, docs: *hidden}
  - {name: headroom_select_segment_statement, docs: *hidden}
  - {name: headroom_select_subset_accuracy, docs: *hidden}
  - {name: headroom_select_subset_variance, docs: *hidden}
  - {name: headroom_select_sum_leaks, docs: *hidden}
  - {name: headroom_select_test_id, docs: *hidden}
  - {name: headroom_select_test_spellings, docs: *hidden}
  - {name: headroom_select_unstructured_values, docs: *hidden}
  - {name: headroom_select_values, docs: *hidden}
  - {name: headroom_select_vector_counts, docs: *hidden}
  - {name: headroom_split_amount, docs: *hidden}
  - {name: headroom_split_at_spaces, docs: *hidden}
  - {name: headroom_split_numbers, docs: *hidden}
  - {name: headroom_split_timestamp, docs: *hidden}
  - {name: headroom_split_words, docs: *hidden}
  - {name: headroom_start_build, docs: *hidden}
  - {name: headroom_store_derived_columns, docs: *hidden}
  - {name: headroom_sum_cross_fold_products, docs: *hidden}
  - {name: headroom_sum_deterministic, docs: *hidden}
  - {name: headroom_sum_over_duplicates, docs: *hidden}
  - {name: headroom_trim_text, docs: *hidden}
  - {name: headroom_unpack_codes, docs: *hidden}
  - {name: headroom_unpack_field, docs: *hidden}
  - {name: headroom_unpack_joined_field, docs: *hidden}
  - {name: materialization_headroom_table_duckdb, docs: *hidden}
  - {name: materialization_headroom_view_duckdb, docs: *hidden}
