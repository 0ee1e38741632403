with settings as (
    select * from {{ ref('headroom_settings') }}
),

outcomes as (
    select * from {{ ref('headroom_outcomes') }}
),

open_issues as (
    select kind from {{ ref('headroom_issue_status') }}
    where not is_harmless
)

select
    case when len(estimators) = 0 then 'looking up twins' else 'the reference model' end as reference,
    upper(reference[1]) || reference[2:] as capitalized_reference,
    {{ headroom_format_count('evaluation_records', 'record') }} as evaluation_count_text,
    case evaluation
        when 'latest_records' then 'the latest ' || evaluation_count_text
        when 'held_out' then 'the test set of ' || evaluation_count_text
    end as evaluation_phrase,
    case
        when has_group then 'for new entities'
        when has_many_duplicates then 'for records with no copy in training'
        when 'entity' in (select kind from open_issues) then 'for more records of the same entities'
        else 'for new records'
    end || case
        when 'drift' in (select kind from open_issues) then ' from the same periods'
        else ''
    end as test_set_phrase,
    {{ headroom_format_short_name('flag_class.outcome') }} as flag,
    (select {{ headroom_format_short_name('time_column') }} from {{ ref('headroom_run') }}) as time_name,
    evaluation_flag_records as flag_records,
    evaluation_flag_records / evaluation_records as flag_rate,
    evaluation_records,
    (select sum(records) from outcomes) as total_records,
    (select metric from {{ ref('headroom_primary_metric') }}) as primary_metric,
    (select max(unit_decimals) from {{ ref('headroom_metric_definitions') }}) as amount_decimals
from settings
cross join {{ ref('headroom_duplicate_stats') }}
cross join {{ ref('headroom_evaluation') }}
left join outcomes as flag_class on is_flag
