with settings as (
    select * from {{ ref('headroom_settings') }}
),

roles as (
    select
        min(name) filter (where role = 'outcome') as outcome,
        min(name) filter (where role = 'group') as group_column,
        min(name) filter (where role = 'time') as time_column
    from {{ ref('headroom_columns') }}
),

classes as (
    select
        min(outcome) filter (where is_flag) as flag_class,
        list_filter(list(outcome order by outcome_id), lambda class: class is not null) as classes,
        sum(records)::bigint as records
    from {{ ref('headroom_outcomes') }}
)

select
    source,
    outcome,
    flag_class as flag,
    classes,
    (select list(feature order by feature_id) from {{ ref('headroom_features') }}) as features,
    records,
    records_left_out,
    sample_share,
    sampled_from,
    rows_read,
    skipped_rows as rows_skipped,
    case
        when has_held_out then 'held_out'
        when (select bool_and(is_random_split) from {{ ref('headroom_class_splits') }}) then 'random'
        else 'time'
    end as validation_basis,
    (select sum(validation_records)::bigint from {{ ref('headroom_class_splits') }}) as validation_records,
    group_column,
    time_column,
    seed,
    '{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S") }}'::timestamp as built_at,
    2 as format_version,
    {{ headroom_quote_literal(headroom_get_analysis_name()) }} as name,
    case when is_number then 'number' else 'classes' end as outcome_kind,
    outcome_mean,
    outcome_spread,
    evaluation,
    evaluation_records
from settings
cross join roles
cross join classes
cross join {{ ref('headroom_evaluation') }}
cross join {{ ref('headroom_outcome_scale') }}
