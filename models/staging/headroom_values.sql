with value_codes as (
    select * exclude (reading) from {{ ref('headroom_value_codes') }}
),

columns as (
    select column_id, role, kind, is_unstructured, is_private from {{ ref('headroom_columns') }}
)

-- The fits need only the order and the counts of a private candidate column's values.
-- Free text and embeddings get a label, such as "text 17", so that cells still tell their values apart.
select
    value_codes.* replace (
        case when not is_private then value when is_unstructured and value is not null then columns.kind || ' ' || code end as value,
        columns.kind as kind,
        case when is_private and number is not null then code else number end as number,
        case when not is_private then spellings end as spellings
    )
from value_codes
inner join columns using (column_id)
where not is_private or is_unstructured or role = 'candidates'
