-- Format 2: adds run.evaluation
-- Every headline figure was about all records, by random folds.
select *, 'random_folds' as evaluation, records as evaluation_records from run
