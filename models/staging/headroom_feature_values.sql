{{ config(materialized='headroom_view') }}

with features as (
    select * from {{ ref('headroom_features') }}
),

column_values as (
    select * from {{ ref('headroom_values') }}
)

select feature_id, code, value, number, records, percentile_rank, bin
from column_values
inner join features using (column_id)
