-- Format 2: adds targets.is_met_by_own_model
select *, null::boolean as is_met_by_own_model from targets
