-- Format 2: adds run.outcome_kind
-- Number outcomes were introduced with this column.
select *, 'classes' as outcome_kind from run
