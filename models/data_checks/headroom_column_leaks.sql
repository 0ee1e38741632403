{#- Chance looks like a leak below this effective sample size of a class. #}
{%- set min_class_size = 5 %}
{#- A single value leaks if other classes are a fiftieth as common in it as in the table, and chance does that once in e^20. #}
{%- set max_impurity_ratio = 0.02 %}
{%- set min_surprisal = 20 %}
{#- It must cover a twentieth of the class, and more of a common class, where pure values are frequent. #}
{%- set min_recall = 0.05 %}
{%- set min_recall_per_share = 0.5 %}
{#- A word, or the extreme values of a continuous feature, often hold one class legitimately, but cover little of it. #}
{%- set min_continuous_recall = 0.5 %}
{#- A value with this many times the average count was assigned and not measured, such as a balance set to 0. #}
{%- set min_spike_ratio = 10 %}
{%- set texts = ref('headroom_texts') %}
{%- set has_text = headroom_has_unstructured_feature(headroom_get_bit_layout(ref('headroom_features'))) %}

with outcomes as (
    select * from {{ ref('headroom_outcomes') }}
    where not (select is_number from {{ ref('headroom_settings') }})
),

duplicate_stats as (
    select * from {{ ref('headroom_duplicate_stats') }}
),

feature_values as not materialized (
    select * from {{ ref('headroom_feature_values') }}
),

bin_outcomes as (
    select * from {{ ref('headroom_bin_outcome_counts') }}
    anti join {{ ref('headroom_entity_columns') }} using (feature_id)
),

code_outcomes as (
    select * from {{ ref('headroom_code_outcome_counts') }}
),

features as (
    select
        *,
        {{ headroom_is_continuous('features') }} as is_continuous,
        {{ headroom_get_min_leak_score('is_continuous', '(select count(*) from outcomes)') }} as min_leak_score
    from {{ ref('headroom_features') }} as features
),

classes as (
    select
        outcome_id, share, effective_class_sizes[outcome_id] as effective_size, records as class_records,
        sum(records) over () as all_records
    from outcomes
    cross join duplicate_stats
    qualify
        effective_table_size >= {{ headroom_get_check_constant('min_table_size') }}
        and least(effective_size, effective_table_size - effective_size) >= {{ min_class_size }}
),

value_outcomes as materialized (
    select counts.*, classes.* exclude (outcome_id), feature_values.records as value_records, percentile_rank, value
    from (
        select feature_id, bin as code, outcome_id, records, false as is_ordered from bin_outcomes
        semi join (select feature_id from features where not is_binned) using (feature_id)
        union all
        select feature_id, code, outcome_id, records, true from code_outcomes
    ) as counts
    inner join feature_values using (feature_id, code)
    inner join classes using (outcome_id)
),

{% if has_text -%}
-- With headroom_group a word is not quoted, since it could be the name of one large entity.
word_outcomes as materialized (
    select *, case when not (select has_group from {{ ref('headroom_settings') }}) then word end as value
    from ({{ headroom_count_word_outcomes(texts, 'features', 'bin_outcomes') }}) as word_counts
    inner join classes using (outcome_id)
    where records >= {{ min_continuous_recall }} * class_records
),
{%- endif %}

-- Bins are too coarse for a rare class in one tail of a number, so every threshold is tested.
thresholds as (
    select
        feature_id, outcome_id, value, share,
        unnest(['at most', 'at least']) as operator,
        unnest([cumulative_records, class_records - cumulative_records + records]) / class_records as recall,
        unnest([percentile_rank, 1 - percentile_rank]) + value_records / 2 / all_records as tail_share
    from (
        select *, sum(records) over (partition by feature_id, outcome_id order by code rows unbounded preceding) as cumulative_records
        from value_outcomes
        where is_ordered
    )
    {% if has_text -%}
    union all
    select feature_id, outcome_id, value, share, 'contains', records / class_records, word_records / all_records from word_outcomes
    {%- endif %}
),

-- A feature such as a cancellation note is filled for one class only, but differently each time. So "not blank" is a value too.
single_values as (
    select feature_id, outcome_id, 3 as priority, 'exactly' as operator, value, records, value_records
    from value_outcomes
    union all
    select feature_id, outcome_id, 4, 'not', null, sum(records), min(all_records) - min(blank_records)
    from value_outcomes
    inner join (select feature_id, records as blank_records from feature_values where value is null) using (feature_id)
    where value is not null
    group by feature_id, outcome_id
    {% if has_text -%}
    union all
    select feature_id, outcome_id, 2.5, 'contains', value, records, word_records from word_outcomes
    {%- endif %}
),

leaks as (
    select feature_id, outcome_id, true as is_whole_class, 1 as priority, leak_score, null as operator, null as value
    from ({{ headroom_compute_leak_score('bin_outcomes', 'feature_id', 'bin') }})
    inner join classes using (outcome_id)
    inner join features using (feature_id)
    where leak_score >= min_leak_score and effective_size >= {{ headroom_get_check_constant('min_size_per_value') }} * class_cells
    union all
    select
        feature_id, outcome_id, true, 2,
        {{ headroom_compute_threshold_leak_score('share', 'recall', 'tail_share') }} as leak_score, operator, value
    from thresholds
    inner join features using (feature_id)
    where recall > tail_share and tail_share < 1 - 1e-9 and leak_score >= min_leak_score
    union all
    -- A single value must be nearly pure, cover enough of the class, and be significant.
    select feature_id, outcome_id, false, priority, records / class_records as recall, operator, value
    from single_values
    inner join classes using (outcome_id)
    inner join features using (feature_id)
    where
        1 - records / value_records <= {{ max_impurity_ratio }} * (1 - share)
        and recall >= greatest({{ min_recall }}, {{ min_recall_per_share }} * share)
        and (
            recall >= {{ min_continuous_recall }} or not is_continuous or value is null
            or value_records >= {{ min_spike_ratio }} * all_records / distinct_values
        )
        and recall * effective_size >= {{ min_class_size }}
        and recall * effective_size * -ln(share) >= {{ min_surprisal }}
)

select
    'leak' as kind,
    'column_leaks' as detector,
    feature_id,
    null::integer as other_feature_id,
    struct_pack(
        outcome_id, outcome, operator, value, is_whole_class,
        may_be_entity := not (features.is_ordered or is_unstructured)
        and distinct_values >= {{ headroom_get_check_constant('min_entity_values') }}
    ) as details
from leaks
inner join features using (feature_id)
inner join outcomes using (outcome_id)
qualify row_number() over (partition by feature_id, outcome_id order by priority asc, leak_score desc, value asc, operator asc) = 1
