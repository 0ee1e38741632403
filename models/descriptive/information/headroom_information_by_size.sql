with subsets as (
    select * from {{ ref('headroom_subset_information') }}
),

-- A subset counts once per chain through it, so that every size averages over the same nested chains.
chain_subsets as (
    select *, unnest(chains) as chain from subsets
)

select
    size,
    count(distinct features) as subsets,
    avg(cells) as cells,
    avg(records / chain_subsets.cells order by chain) as mean_cell_size,
    avg(alone_share order by chain) as alone_share,
    avg(bits order by chain) as bits,
    avg(variance_explained order by chain) as variance_explained
from chain_subsets
group by size
order by size
