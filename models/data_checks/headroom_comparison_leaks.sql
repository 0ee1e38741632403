{#- A comparison that leaks ranks nearly every pair of records the same way. A concordance of 0.8 means 90% of the pairs. #}
{%- set min_screening_concordance = 0.8 %}
{%- set max_candidates = 3 %}
{%- set min_class_size = headroom_get_check_constant('min_pair_class_size') %}

with outcomes as (
    select * from {{ ref('headroom_outcomes') }}
),

duplicate_stats as (
    select * from {{ ref('headroom_duplicate_stats') }}
),

cell_outcomes as not materialized (
    select * from {{ ref('headroom_cell_outcomes') }}
),

cell_keys as not materialized (
    select * from {{ ref('headroom_cell_keys') }}
),

feature_values as not materialized (
    select feature_id, code, number from {{ ref('headroom_feature_values') }}
    where isfinite(number)
),

column_leaks as (
    select details.outcome_id from {{ ref('headroom_column_leaks') }}
    where details.is_whole_class
),

-- A pair adds information only about a class that no single feature leaks.
flagged_class as (
    select outcome_id, outcome, records
    from outcomes
    anti join column_leaks using (outcome_id)
    cross join duplicate_stats
    where is_flag and effective_class_sizes[outcome_id] >= {{ min_class_size }}
),

features as (
    select * from {{ ref('headroom_features') }}
    anti join {{ ref('headroom_entity_columns') }} using (feature_id)
    where is_binned and exists (select 1 from flagged_class)
),

-- Each pair has a random cell of the flagged class and a random cell of another class.
pair_cells as (
    select is_flag, generate_subscripts(cell_ids, 1) as pair_id, unnest(cell_ids) as cell_id
    from (
        select
            is_flag,
            min_by(cell_id, {{ headroom_sample_uniform('cell_id', 'duels') }}, {{ headroom_get_check_constant('screening_pairs') }})
                as cell_ids
        from cell_outcomes
        inner join outcomes using (outcome_id)
        group by is_flag
    )
),

pair_codes as (
    select is_flag, pair_id, feature_id, {{ headroom_unpack_joined_field('features', 'code') }} as code
    from pair_cells
    inner join cell_keys using (cell_id)
    cross join features
),

pair_values as materialized (
    select pair_id, feature_id, min(number) filter (where is_flag) as higher, min(number) filter (where not is_flag) as lower
    from pair_codes
    inner join feature_values using (feature_id, code)
    group by pair_id, feature_id
    having higher is not null and lower is not null
),

candidates as materialized (
    select feature_id, other_feature_id, formula
    from ({{ headroom_compute_concordance('pair_values', headroom_get_comparison_formulas()) }})
    where pair_count >= {{ min_class_size }} and concordance >= {{ min_screening_concordance }}
    order by concordance desc, feature_id asc, other_feature_id asc, formula asc
    limit {{ max_candidates }}
),

-- The candidates are confirmed on all records.
candidate_codes as (
    select
        candidates.*,
        {{ headroom_unpack_joined_field('a', 'code') }} as code,
        {{ headroom_unpack_joined_field('b', 'code') }} as other_code,
        outcome_id,
        records
    from cell_outcomes
    inner join cell_keys using (cell_id)
    cross join candidates
    inner join features as a on candidates.feature_id = a.feature_id
    inner join features as b on candidates.other_feature_id = b.feature_id
),

result_counts as (
    select
        codes.feature_id,
        codes.other_feature_id,
        formula,
        {{ headroom_apply_formula('formula', 'a.number', 'b.number') }} as result,
        sum(records) as records,
        sum(records * (outcome_id = (select outcome_id from flagged_class))::integer) as flag_records
    from candidate_codes as codes
    inner join feature_values as a on codes.feature_id = a.feature_id and codes.code = a.code
    inner join feature_values as b on codes.other_feature_id = b.feature_id and codes.other_code = b.code
    group by all
),

thresholds as (
    select
        feature_id, other_feature_id, formula,
        sum(flag_records) over candidate as class_records,
        class_records / sum(records) over candidate as class_share,
        sum(flag_records) over lower_tail / class_records as recall,
        sum(records) over lower_tail / sum(records) over candidate as tail_share,
        {{ headroom_compute_threshold_leak_score('class_share', 'recall', 'tail_share') }} as leak_score
    from result_counts
    window
        candidate as (partition by feature_id, other_feature_id, formula),
        lower_tail as (candidate order by result rows unbounded preceding)
),

-- A comparison is undefined where a number is blank, so at least half of the class must have both numbers.
pair_leaks as materialized (
    select feature_id, other_feature_id, outcome_id, outcome, formula, leak_score
    from thresholds
    cross join flagged_class
    where
        tail_share < 1 and class_share < 1 and class_records >= records / 2
        and leak_score >= {{ headroom_get_min_leak_score('true', '(select count(*) from outcomes)') }}
    order by leak_score desc, feature_id asc, other_feature_id asc, formula asc
    limit 1
),

-- Longer sums are tried only if no single feature and no pair is known to leak the outcome.
sum_features as (
    select * from {{ ref('headroom_features') }}
    anti join {{ ref('headroom_entity_columns') }} using (feature_id)
    where
        not exists (select 1 from pair_leaks) and not exists (select 1 from {{ ref('headroom_number_leaks') }})
        and (exists (select 1 from flagged_class) or not exists (select 1 from outcomes where is_flag))
),

sum_leaks as (
    {{ headroom_select_sum_leaks(
        'sum_features', ref('headroom_feature_values'), ref('headroom_counts'), 'cell_keys', 'outcomes', 'duplicate_stats'
    ) }}
),

leaks as (
    select * from pair_leaks
    union all by name
    select feature_ids[1] as feature_id, term_names from sum_leaks
)

select
    'leak' as kind,
    'comparison_leaks' as detector,
    feature_id,
    other_feature_id,
    struct_pack(outcome_id, outcome, formula, leak_score, term_names) as details
from leaks
