-- Format 2: adds targets.records_needed
select *, null::hugeint as records_needed from targets
