{#- Cells are rarely mixed if a tenth as many are as with random outcomes, which must mix at least ten. #}
{%- set max_mixed_ratio = 0.1 %}
{%- set min_expected_mixed_cells = 10 %}
{#- A cell size is overrepresented at twice the count that the adjacent sizes allow. The pseudocount keeps tiny counts below that. #}
{%- set min_size_excess = 2 %}
{%- set size_pseudocount = 3 %}
{#- Oversampling is suspected at this many times the equal pairs of records that independent features would give. #}
{%- set min_pair_excess = 50 %}
{#- Independent draws leave many counts under 5, or mix nearly every cell. Survey weights do neither. #}
{%- set min_weight = 5 %}
{%- set max_small_count_share = 0.05 %}
{%- set min_pure_cell_share = 0.25 %}
{#- A deterministic rule also gives large pure cells. So weights need many cells, and either some mixed ones, or too few
    cells to be a grid of the features' values. #}
{%- set min_weighted_cells = 100 %}
{%- set min_weighted_mixed_cells = 5 %}
{%- set max_cells_per_value = 2 %}
{#- Duplicates matter if a lookup does better from them than from the nearest other cell, by 2% of a random guess's errors: a point
    of accuracy on two balanced classes. That must rest on 5 cases where the nearest cell is wrong. #}
{%- set min_error_reduction = 0.02 %}
{%- set min_disagreements = 5 %}
{#- A smaller share of duplicates cannot move a score by a point. #}
{%- set min_reported_share = 0.01 %}

with settings as (
    select * from {{ ref('headroom_settings') }}
),

outcomes as (
    select * from {{ ref('headroom_outcomes') }}
),

feature_values as (
    select * from {{ ref('headroom_feature_values') }}
),

counts as (
    select * from {{ ref('headroom_counts') }}
),

cell_outcomes as (
    select * from {{ ref('headroom_cell_outcomes') }}
),

cell_totals as (
    select * from {{ ref('headroom_cell_totals') }}
),

nearest_cells as (
    select * from {{ ref('headroom_nearest_cells') }}
),

totals as (
    select
        sum(records)::double as record_count,
        list(share order by outcome_id) as shares,
        1 - {{ headroom_sum_deterministic('share * share') }} as random_error_rate
    from outcomes
),

size_counts as (
    select
        records as size,
        count(*) as cells,
        count(*) filter (where is_mixed) as mixed_cells,
        count(*) * (1 - list_sum(list_transform((select shares from totals), lambda share: share ** size))) as expected_mixed_cells
    from cell_totals
    group by records
),

-- Let N(k) be the number of cells with k records. For independent records, N(k)^2 <= N(k - 1) N(k + 1) (k + 1) / k on
-- average, however likely each cell is. Repeating every row three times puts N(3) far above that limit.
sizes as (
    select
        size_counts.*,
        size_counts.cells > {{ min_size_excess }} * sqrt(
            (coalesce(smaller.cells, 0) + {{ size_pseudocount }}) * (coalesce(larger.cells, 0) + {{ size_pseudocount }})
            * (1 + 1 / size_counts.size)
        ) as is_overrepresented
    from size_counts
    left join size_counts as smaller on size_counts.size = smaller.size + 1
    left join size_counts as larger on size_counts.size = larger.size - 1
    where size_counts.size > 1
),

-- The probability that two records would be equal on all features, if the features were independent.
independent_features as (
    select max(distinct_values) as max_distinct_values, product(match_probability) as match_probability
    from (
        select
            count(*) as distinct_values,
            sum(records * (records - 1::double)) / any_value(record_count * (record_count - 1)) as match_probability
        from feature_values
        cross join totals
        group by feature_id
    )
),

classes as (
    select outcome_id, count(*) as cells, count_if(records < {{ min_weight }}) as small_counts, sum(records - 1) as repeats
    from cell_outcomes
    group by outcome_id
),

signals as (
    select
        bool_or(
            is_overrepresented and expected_mixed_cells >= {{ min_expected_mixed_cells }}
            and mixed_cells <= {{ max_mixed_ratio }} * expected_mixed_cells
        ) as has_repeated_size,
        sum(expected_mixed_cells) >= {{ min_expected_mixed_cells }}
        and sum(mixed_cells) <= {{ max_mixed_ratio }} * sum(expected_mixed_cells)
        and sum(cells * size * (size - 1::double)) > {{ min_pair_excess }} * min(record_count) ** 2 * min(match_probability)
            as looks_oversampled,
        (select sum(small_counts) <= {{ max_small_count_share }} * sum(classes.cells) from classes)
        and sum(cells) >= {{ min_weighted_cells }}
        and sum(cells - mixed_cells) >= {{ min_pure_cell_share }} * sum(cells)
        and (sum(mixed_cells) >= {{ min_weighted_mixed_cells }} or sum(cells) <= {{ max_cells_per_value }} * min(max_distinct_values))
            as looks_weighted,
        sum(cells * (size - 1))::bigint as repeated_records
    from sizes
    cross join totals
    cross join independent_features
),

-- What a lookup would predict without the duplicates: the class of the nearest other cell that is not mixed.
neighbour_predictions as (
    select outcome_id, not arg_min(is_same_class, neighbour_rank) as is_wrong
    from nearest_cells
    where is_duplicate_anchor and not is_other_mixed
    group by cell_id, outcome_id
),

-- Equal records also agree under a deterministic rule, but then the cells next to them agree as well.
optimism as (
    select sum(disagreements) as disagreements, sum(repeats * error_rate) as avoided_errors
    from (
        select outcome_id, count_if(is_wrong) as disagreements, avg(is_wrong::integer) as error_rate
        from neighbour_predictions
        group by outcome_id
    )
    inner join classes using (outcome_id)
),

duplicates as (
    select
        repeated_records,
        not has_group and coalesce(has_repeated_size or (
            (looks_oversampled or looks_weighted)
            and disagreements >= {{ min_disagreements }}
            and avoided_errors >= {{ min_error_reduction }} * random_error_rate * record_count
        ), false) as has_duplicates,
        has_duplicates and repeated_records >= {{ min_reported_share }} * record_count as has_many_duplicates,
        has_duplicates and coalesce(looks_weighted, false) as has_weights
    from signals
    cross join optimism
    cross join totals
    cross join settings
),

-- An entity with a single outcome, or a set of duplicates, is one independent observation.
dependent_records as (
    select min(outcome_id) as outcome_id, sum(records) - 1 as repeats
    from counts
    where entity_id is not null
    group by entity_id
    having min(outcome_id) = max(outcome_id)
    union all
    select outcome_id, repeats from classes
    where (select has_duplicates from duplicates)
),

class_sizes as (
    select outcome_id, (records - coalesce(sum(repeats), 0))::bigint as effective_size
    from outcomes
    left join dependent_records using (outcome_id)
    group by outcome_id, records
)

select duplicates.*, effective_sizes.*
from duplicates
cross join (
    select
        sum(effective_size) as effective_table_size,
        map_from_entries(list((outcome_id, effective_size) order by outcome_id)) as effective_class_sizes
    from class_sizes
) as effective_sizes
