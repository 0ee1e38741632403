with duplicate_stats as (
    select * from {{ ref('headroom_duplicate_stats') }}
)

select
    'duplicates' as kind,
    'duplicate_records' as detector,
    null::integer as feature_id,
    null::integer as other_feature_id,
    struct_pack(repeated_records, has_weights) as details
from duplicate_stats
where has_many_duplicates
