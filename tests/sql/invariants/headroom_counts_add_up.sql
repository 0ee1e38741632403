-- Fails with each table whose records do not add up to the number of records analysed.
with totals as (
    select 'input' as table_name, records_kept as records from {{ ref('headroom_outcome_scale') }}
    union all
    select 'cells', sum(records) from {{ ref('headroom_cell_totals') }}
    union all
    select 'splits', sum(training_records + validation_records) from {{ ref('headroom_class_splits') }}
    where training_records >= 0 and validation_records >= 0
    union all
    select 'evaluation_counts', sum(records) from {{ ref('headroom_evaluation_counts') }}
    having count(*) > 0
    union all
    select 'accuracy_bounds', records from {{ ref('headroom_accuracy_bounds') }}
    where min_cell_size = 1
    union all
    select 'variance_bounds', records from {{ ref('headroom_variance_bounds') }}
    where min_cell_size = 1
    union all
    select 'flagging_sweep', max(flagged) from {{ ref('headroom_flagging_sweep') }}
    where basis = 'hindsight'
    having not (select is_number from {{ ref('headroom_settings') }})
    union all
    select 'feature ' || feature_id, sum(records) from {{ ref('headroom_bin_outcome_counts') }}
    group by feature_id
)

select * from totals
where records is distinct from (select sum(records) from {{ ref('headroom_outcomes') }})
