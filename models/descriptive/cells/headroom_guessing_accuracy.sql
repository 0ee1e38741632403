-- Probability matching scores the sum of squared class probabilities, which the share of agreeing pairs in a cell estimates.
with settings as (
    select is_number from {{ ref('headroom_settings') }}
),

counts as not materialized (
    select * from {{ ref('headroom_counts') }}
),

repeated_cells as (
    select * from {{ ref('headroom_cell_totals') }}
    where records > 1 and not (select is_number from settings)
),

-- Ordered pairs within a cell and class, excluding those of a record with itself or with its own entity.
class_pairs as (
    select
        cell_id,
        sum(counts.records) * sum(counts.records)
        - sum(counts.records * case when entity_id is null then 1 else counts.records end::hugeint) as agreeing_pairs
    from (
        select cell_id, outcome_id, entity_id, sum(records) as records
        from counts
        semi join repeated_cells using (cell_id)
        group by all
    ) as counts
    group by cell_id, outcome_id
),

entity_pairs as (
    select cell_id, sum(records) * (sum(records) - 1) as same_entity_pairs
    from counts
    where entity_id is not null
    group by cell_id, entity_id
),

cells as (
    select
        records,
        majority_records,
        agreeing_pairs,
        records::hugeint * (records - 1) - coalesce(same_entity_pairs, 0) as pairs
    from repeated_cells
    inner join (select cell_id, sum(agreeing_pairs) as agreeing_pairs from class_pairs group by cell_id) using (cell_id)
    left join (select cell_id, sum(same_entity_pairs) as same_entity_pairs from entity_pairs group by cell_id) using (cell_id)
),

size_totals as (
    select
        sum(cells.records) as size_records,
        sum(majority_records) as size_majority_records,
        records * (sum(agreeing_pairs) / pairs) as expected_correct
    from cells
    where pairs > 0
    group by records, pairs
)

select
    unnest(['probability_matching', 'commonest_outcome']) as policy,
    unnest([{{ headroom_sum_deterministic('expected_correct') }}, sum(size_majority_records)::double]) / sum(size_records) as accuracy,
    coalesce(sum(size_records), 0)::bigint as records
from size_totals
having not (select is_number from settings)
