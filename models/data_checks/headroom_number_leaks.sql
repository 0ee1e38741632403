{#- Each sampled record is paired with the next few in a random order: about 2,000 pairs. #}
{%- set sample_records = 250 %}
{%- set pairs_per_record = 8 %}
{%- set max_candidates = 20 %}
{#- The outcome plus 8% of noise has a concordance of 0.95. A legitimate category can rank nearly all pairs too: smokers' medical
    bills are nearly always higher. So a category must rank practically every pair, as one made by binning the outcome does. #}
{%- set min_continuous_concordance = 0.95 %}
{%- set min_discrete_concordance = 0.998 %}
{#- A feature is tested only if it differs in this share of the pairs. #}
{%- set min_untied_share = 0.2 %}
{#- A text must quote its own record's outcome this much more often than another's. #}
{%- set min_quoted_share = 0.5 %}
{%- set texts, outcome_scale = ref('headroom_texts'), ref('headroom_outcome_scale') %}
{%- set screening_pairs = headroom_get_check_constant('screening_pairs') %}

with counts as not materialized (
    select * from {{ ref('headroom_counts') }}
    where outcome_number is not null
),

duplicate_stats as (
    select * from {{ ref('headroom_duplicate_stats') }}
),

cell_keys as (
    select * from {{ ref('headroom_cell_keys') }}
),

feature_values as (
    select * from {{ ref('headroom_feature_values') }}
),

bin_outcomes as (
    select * from {{ ref('headroom_bin_outcome_counts') }}
),

features as (
    select * from {{ ref('headroom_features') }}
    where is_ordered or distinct_values <= {{ headroom_get_check_constant('min_entity_values') }}
),

-- Records are drawn equally from the outcome's lower and upper half, so that an outcome that is mostly zero still gives enough pairs.
sampled_ids as (
    select unnest(min_by(count_id, {{ headroom_sample_uniform('count_id', 'duellists') }}, {{ sample_records // 2 }})) as count_id
    from counts
    where (select effective_table_size from duplicate_stats) >= {{ headroom_get_check_constant('min_table_size') }}
    group by outcome_id
),

sampled_records as (
    select cell_id, outcome_number, row_number() over (order by {{ headroom_sample_uniform('count_id', 'duels') }}, count_id) as row_index
    from counts
    semi join sampled_ids using (count_id)
),

-- A category has no order, so it is target encoded.
category_means as (
    select feature_id, bin as code, (sum(training_total + validation_total) / sum(records))::float as mean
    from bin_outcomes
    semi join (select feature_id from features where not is_ordered) as categories using (feature_id)
    group by feature_id, bin
),

sampled_values as materialized (
    select row_index, feature_id, coalesce(mean, number) as number
    from (
        select row_index, feature_id, {{ headroom_unpack_joined_field('features', 'code') }} as code
        from sampled_records
        inner join cell_keys using (cell_id)
        cross join features
    ) as sampled_codes
    inner join feature_values using (feature_id, code)
    left join category_means using (feature_id, code)
    where isfinite(coalesce(mean, number))
),

record_pairs as (
    select
        row_number() over (order by abs(a.row_index - b.row_index), a.row_index, b.row_index) as pair_id,
        a.row_index as higher_index,
        b.row_index as lower_index
    from sampled_records as a
    inner join sampled_records as b on a.outcome_number > b.outcome_number and abs(a.row_index - b.row_index) <= {{ pairs_per_record }}
),

-- Each feature's value for the record with the higher outcome, and for the one with the lower.
pair_values as materialized (
    select pair_id, feature_id, a.number as higher, b.number as lower
    from record_pairs
    inner join sampled_values as a on record_pairs.higher_index = a.row_index
    inner join sampled_values as b using (feature_id)
    where record_pairs.lower_index = b.row_index
),

totals as (
    select max(pair_id) as pair_count from pair_values
),

single_leaks as (
    select feature_id
    from (select feature_id, nullif(sign(higher - lower), 0) as direction from pair_values) as directions
    inner join features using (feature_id)
    cross join totals
    group by feature_id, is_ordered, distinct_values, pair_count
    having
        count(direction) >= greatest({{ screening_pairs }}, {{ min_untied_share }} * pair_count)
        and abs(avg(direction)) >= case
            when {{ headroom_is_continuous('features') }} then {{ min_continuous_concordance }}
            else {{ min_discrete_concordance }}
        end
),

operand_values as materialized (
    select * from pair_values
    semi join (select feature_id from features where is_ordered and distinct_values > 2) as numbers using (feature_id)
    anti join single_leaks using (feature_id)
),

-- Every pair of features is screened on a few pairs of records, and only the best are confirmed on all of them.
screening_values as (
    select * from operand_values
    where pair_id <= {{ screening_pairs }}
),

candidates as (
    select feature_id, other_feature_id, formula
    from ({{ headroom_compute_concordance('screening_values', headroom_get_combination_formulas()) }}) as concordances
    order by concordance desc nulls last, feature_id asc, other_feature_id asc, formula asc
    limit {{ max_candidates }}
),

formula_leaks as (
    select feature_id, other_feature_id, formula
    from (
        select
            candidates.*,
            {{ headroom_apply_formula('formula', 'a.higher', 'b.higher') }} as higher_result,
            sign(higher_result - {{ headroom_apply_formula('formula', 'a.lower', 'b.lower') }}) as direction
        from candidates
        inner join operand_values as a on candidates.feature_id = a.feature_id
        inner join operand_values as b on candidates.other_feature_id = b.feature_id and a.pair_id = b.pair_id
    ) as directions
    cross join totals
    group by feature_id, other_feature_id, formula, pair_count
    having count(direction) >= greatest({{ screening_pairs }}, pair_count / 2) and abs(avg(direction)) >= {{ min_continuous_concordance }}
    order by abs(avg(direction)) desc, feature_id asc, other_feature_id asc, formula asc
    limit 1
),

leaks as (
    select * from formula_leaks
    union all by name
    select *, null::varchar as operator from single_leaks
    {% if headroom_has_unstructured_feature(headroom_get_bit_layout(ref('headroom_features'))) -%}
    union all by name
    select feature_id, 'contains' as operator
    from ({{ headroom_find_quoted_outcomes(
        texts, ref('headroom_features'), 'cell_keys', outcome_scale, 'sampled_records', 'record_pairs', min_quoted_share
    ) }}) as quoting_features
    {%- endif %}
)

select 'leak' as kind, 'number_leaks' as detector, feature_id, other_feature_id, struct_pack(formula, operator) as details
from leaks
