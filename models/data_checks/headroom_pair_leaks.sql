{#- Pairs are screened on a sample of this size. Small cells can halve a leak score there, so the threshold is low. #}
{%- set min_sample_records = 200 %}
{%- set max_sample_records = 2000 %}
{%- set min_screening_score = 0.4 %}
{%- set max_candidates = 8 %}

with outcomes as (
    select * from {{ ref('headroom_outcomes') }}
    where not (select is_number from {{ ref('headroom_settings') }})
),

duplicate_stats as (
    select * from {{ ref('headroom_duplicate_stats') }}
),

counts as (
    select * from {{ ref('headroom_counts') }}
),

cell_outcomes as (
    select * from {{ ref('headroom_cell_outcomes') }}
),

cell_keys as not materialized (
    select * from {{ ref('headroom_cell_keys') }}
),

column_leaks as (
    select details.outcome_id from {{ ref('headroom_column_leaks') }}
    where details.is_whole_class
),

comparison_leaks as (
    select feature_id, other_feature_id, details.outcome_id from {{ ref('headroom_comparison_leaks') }}
),

features as not materialized (
    select * from {{ ref('headroom_features') }}
),

non_entity_features as (
    select * from features
    anti join {{ ref('headroom_entity_columns') }} using (feature_id)
),

-- A pair adds information only about a class that no single feature leaks.
tested_classes as (
    select outcome_id, outcome, effective_class_sizes[outcome_id] as effective_size
    from outcomes
    anti join column_leaks using (outcome_id)
    cross join duplicate_stats
    where effective_size >= {{ headroom_get_check_constant('min_pair_class_size') }}
),

-- A leak is nearly deterministic, so a small sample with balanced classes is enough to screen for it.
sampling_rates as (
    select
        outcome_id,
        least({{ max_sample_records }}, greatest(
            {{ min_sample_records }}, {{ headroom_get_budget('leak_pair_rows') }} / (select count(*) ** 2 / 2 from features)
        )) / count(*) over () / records as sampling_rate
    from outcomes
),

sampled_counts as materialized (
    select count_id, cell_id, outcome_id, {{ headroom_sample_binomial('records', 'sampling_rate', 'leak pairs') }} as records
    from counts
    inner join sampling_rates using (outcome_id)
),

sampled_bins as materialized (
    select count_id, outcome_id, records, feature_id, {{ headroom_unpack_joined_field('non_entity_features', 'bin') }} as bin
    from (select * from sampled_counts where records > 0)
    inner join cell_keys using (cell_id)
    cross join non_entity_features
),

sampled_pair_counts as (
    select a.feature_id, b.feature_id as other_feature_id, a.bin, b.bin as other_bin, a.outcome_id, sum(a.records)::bigint as records
    from sampled_bins as a
    inner join sampled_bins as b on a.count_id = b.count_id and a.feature_id < b.feature_id
    group by all
),

candidates as materialized (
    select feature_id, other_feature_id
    from ({{ headroom_compute_leak_score('sampled_pair_counts', 'feature_id, other_feature_id', 'bin, other_bin') }})
    semi join tested_classes using (outcome_id)
    where leak_score > {{ min_screening_score }}
    group by feature_id, other_feature_id
    order by max(leak_score) desc, feature_id asc, other_feature_id asc
    limit {{ max_candidates }}
),

-- The candidates are confirmed on all records.
pair_counts as (
    select
        candidates.feature_id,
        candidates.other_feature_id,
        {{ headroom_unpack_joined_field('a', 'bin') }} as bin,
        {{ headroom_unpack_joined_field('b', 'bin') }} as other_bin,
        outcome_id,
        sum(records) as records
    from cell_outcomes
    inner join cell_keys using (cell_id)
    cross join candidates
    inner join features as a on candidates.feature_id = a.feature_id
    inner join features as b on candidates.other_feature_id = b.feature_id
    group by all
),

best_pairs as (
    select scores.feature_id, scores.other_feature_id, outcome_id, outcome
    from ({{ headroom_compute_leak_score('pair_counts', 'feature_id, other_feature_id', 'bin, other_bin') }}) as scores
    inner join tested_classes using (outcome_id)
    inner join features as a on scores.feature_id = a.feature_id
    inner join features as b on scores.other_feature_id = b.feature_id
    where
        leak_score >= case
            when a.is_binned and b.is_binned then {{ headroom_get_check_constant('min_continuous_leak_score') }}
            else {{ headroom_get_min_leak_score(
                headroom_is_continuous('a') ~ ' or ' ~ headroom_is_continuous('b'), '(select count(*) from outcomes)'
            ) }}
        end
        and effective_size >= {{ headroom_get_check_constant('min_size_per_value') }} * class_cells
    qualify row_number() over (partition by outcome_id order by leak_score desc, scores.feature_id asc, scores.other_feature_id asc) = 1
)

-- A comparison of the same two features is the more specific finding.
select 'leak' as kind, 'pair_leaks' as detector, feature_id, other_feature_id, struct_pack(outcome_id, outcome) as details
from best_pairs
anti join comparison_leaks using (feature_id, other_feature_id, outcome_id)
