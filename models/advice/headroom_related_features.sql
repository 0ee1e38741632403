with derived_columns as (
    select name, unnest(columns) as feature
    from (select unnest(candidate_groups, recursive := true) from {{ ref('headroom_settings') }}) as candidate_groups
    where is_related
),

importances as (
    select name as feature, importance from {{ ref('headroom_candidate_importances') }}
    inner join {{ ref('headroom_columns') }} using (column_id)
)

select name, feature, round(importance, 9) as importance
from derived_columns
left join importances using (feature)
order by name asc, importance desc, feature asc
