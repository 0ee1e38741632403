{% set layout = headroom_get_bit_layout(ref('headroom_features')) -%}
{% set plan = headroom_get_chain_plan(ref('headroom_chains'), layout) -%}
{% set words = headroom_repeat_per_word(layout, 'word#') -%}

-- Held-out information when records are matched on only a subset of the features.
-- A cell's bins are packed into integers (word1, ...), so matching on a subset is grouping by `word & mask`. The subsets of a
-- chain (headroom_chains) are nested, so the recursive CTE rolled_up counts each from the next larger one, in a single pass:
--     GROUPING SETS ((chain, this subset's words), (chain, the next smaller subset's words, outcome_id))
-- As usual with grouping sets, a row with a null outcome_id is a cell's total.
with chains as (
    select * from {{ ref('headroom_chains') }}
),

counts as materialized (
    select
        cell_id,
        {%- if plan.is_number %}
        1 as outcome_id,
        outcome_number - (select {{ headroom_compute_training_mean() }} from {{ ref('headroom_counts') }}) as deviation,
        {%- else %}
        outcome_id,
        {%- endif %}
        {%- if plan.is_sampled %}
        {{ headroom_sample_binomial('training_records', 'share', 'subset training') }} as training_count,
        {{ headroom_sample_binomial('validation_records', 'share', 'subset validation') }} as validation_count
    from {{ ref('headroom_counts') }}
    cross join (select min(share) as share from chains)
        {%- else %}
        training_records as training_count,
        validation_records as validation_count
    from {{ ref('headroom_counts') }}
        {%- endif %}
),

-- Counts are doubles, which hold them exactly and add faster than DuckDB's 128-bit sums.
binned_cells as materialized (
    select
        {{ headroom_repeat_per_word(layout, 'bins[#] as word#') }}, outcome_id, min(cell_id) as cell_id,
        sum((training_count + validation_count)::double) as records,
        {%- if plan.is_number %}
        sum(training_count * deviation) as training_total,
        sum(validation_count * deviation) as validation_total,
        {%- endif %}
        sum(training_count::double) as training_records,
        -- A class without training records has no finite log-loss, so it is not scored.
        sum(validation_count::double * is_scored::integer) as scored_records
    from counts
    inner join {{ ref('headroom_cell_keys') }} using (cell_id)
    inner join (select outcome_id, bool_or(training_count > 0) as is_scored from counts group by outcome_id) using (outcome_id)
    where training_count + validation_count > 0
    group by grouping sets (({{ words }}, outcome_id), ({{ words }}))
),

-- Binning merges cells. All rows of a merged cell take its lowest cell_id.
cells as materialized (
    select binned_cells.* replace (totals.cell_id as cell_id)
    from binned_cells
    inner join (select * from binned_cells where outcome_id is null) as totals using ({{ words }})
),

-- Chains are rolled up in batches, to limit memory.
subset_counts as materialized (
    {%- for batch in plan.key_features %}
    {{ 'union all ' if not loop.first }}select * from (
    {{ headroom_aggregate_chains(layout, 'cells', 'chains', plan, batch) }}
    )
    {%- endfor %}
),

classes as (
    select
        outcome_id,
        sum(training_count + validation_count) as records,
        sum(training_count) as training_records,
        sum(validation_count) * sign(training_records) as scored_records,
        {{ 'sum(validation_count * deviation * deviation)' if plan.is_number else 'null::double' }} as baseline_error
    from counts
    group by outcome_id
),

information as (
    {%- if plan.is_number %}
    select chain, step, null::double as bits from chains
    {%- else %}
    {{ headroom_compute_information('subset_counts', 'chain, step', 'classes') }}
    {%- endif %}
),

subset_totals as (
    select chain, step, sum(cells)::bigint as cells, sum(singletons) as singletons, sum(error_reduction) as error_reduction
    from subset_counts
    where outcome_id is null
    group by chain, step
)

-- Chains that pass through the same subset agree on its figures, so min() picks the common value.
select
    features,
    size,
    min(cells) as cells,
    min(singletons) / min(records) as alone_share,
    min(bits) as bits,
    min(records) as records,
    list(chain::bigint order by chain) as chains,
    {{ headroom_round_deterministic(headroom_compute_ratio('min(error_reduction)', 'min(baseline_error)')) }} as variance_explained
from chains
inner join subset_totals using (chain, step)
left join information using (chain, step)
cross join (select sum(records)::bigint as records, sum(baseline_error) as baseline_error from classes)
group by features, size
order by size, features
