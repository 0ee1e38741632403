{% set max_chains = headroom_get_counting_constant('max_chains') -%}
{% set max_dense_size = headroom_get_counting_constant('max_dense_subset_size') -%}

-- The plan of headroom_subset_information. A chain is a random order of the features, and each step is a prefix of that order.
with features as (
    select * from {{ ref('headroom_features') }}
),

cell_outcomes as (
    select * from {{ ref('headroom_cell_outcomes') }}
),

settings as (
    select is_number from {{ ref('headroom_settings') }}
),

-- The subset sizes: every small one, then a geometric sequence, and the number of features.
steps as (
    select size, (row_number() over (order by size))::integer as step
    from (select 0 as size union all select feature_id from features)
    where
        size <= {{ max_dense_size }}
        or size = (select max(feature_id) from features)
        or list_contains(
            list_transform(range(20), lambda i: round({{ max_dense_size }} * pow({{ headroom_get_counting_constant('size_growth') }}, i))),
            size
        )
),

-- Over the budget there are fewer chains, and finally one chain over a sample of the records.
budget as (
    select
        least({{ max_chains }}, greatest(1, floor(max_rows / count(*)))) as chain_count,
        greatest(1, {{ headroom_get_counting_constant('max_rollup_rows') }} // count(*)) as chains_per_batch,
        case when count(*) > max_rows then max_rows / sum(records) else 1 end as share
    from cell_outcomes
    cross join (select {{ headroom_get_budget('subset_rows') }} / count(*) as max_rows from steps)
    group by max_rows
),

chain_features as (
    select
        *,
        row_number() over chain_order as feature_rank,
        (sum(bin_bits) over chain_order)::integer as prefix_bits
    from (
        select *, {{ headroom_sample_uniform('1000 * chain + feature_id', 'chains') }} as random_key
        from features
        cross join generate_series(1, {{ max_chains }}) as chain_numbers (chain)
    )
    window chain_order as (partition by chain order by random_key, feature_id)
),

-- A cell's sort key holds its bins in the chain's order, from bit 62 down to bit 1, for as many features as fit.
sort_keys as (
    select
        chain,
        list(case when prefix_bits <= 62 then 1::bigint << (63 - prefix_bits) else 0 end order by feature_id) as key_multipliers,
        flatten(list(repeat([step], bin_bits) order by feature_rank))[:62] as key_bit_steps
    from chain_features
    asof join steps on feature_rank <= size
    group by chain
),

word_masks as (
    select
        chain,
        step,
        size,
        bin_word,
        list(feature order by feature_id) filter (where feature_rank <= size) as features,
        bit_or(case when feature_rank <= size then ((1::bigint << bin_bits) - 1) << bin_shift else 0 end) as mask
    from chain_features
    cross join steps
    group by chain, step, size, bin_word
),

subsets as (
    select chain, step, size, flatten(list(features order by bin_word)) as features, list(mask order by bin_word) as masks
    from word_masks
    group by chain, step, size
)

select
    chain::tinyint as chain,
    step,
    size,
    features,
    -- The next smaller subset's masks. Step 1 is the empty subset, whose own masks are 0.
    lag(masks, 1, masks) over (partition by chain order by step) as next_masks,
    key_multipliers,
    key_bit_steps,
    (chain - 1) // chains_per_batch + 1 as batch,
    share,
    is_number
from subsets
inner join sort_keys using (chain)
cross join budget
cross join settings
where chain <= chain_count
