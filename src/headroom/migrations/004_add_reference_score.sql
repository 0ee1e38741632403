-- Format 2: adds model_audit.reference_score
select *, null::double as reference_score from model_audit
