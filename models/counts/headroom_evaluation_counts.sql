with evaluated_rows as (
    select
        cell_id,
        time_code,
        {{ headroom_is_evaluation() }} as is_evaluation,
        outcome_id,
        outcome_number,
        entity_id,
        candidate_codes,
        sum(records)::bigint as records
    from {{ ref('headroom_encoded_rows') }}
    cross join {{ ref('headroom_evaluation') }}
    where {{ headroom_has_evaluation_counts() }}
    group by all
),

-- One marked record keeps its whole entity out of the training records.
marked_entities as (
    select distinct entity_id, true as is_marked_entity from evaluated_rows
    cross join {{ ref('headroom_settings') }}
    where has_held_out and is_evaluation
)

-- The ids seed random draws. Evaluation records are numbered last, so their outcomes change no other record's id.
select
    row_number() over (order by is_evaluation, cell_id, time_code, outcome_id, outcome_number, entity_id, candidate_codes) as count_id,
    dense_rank() over (order by is_evaluation, cell_id, time_code) as vector_id,
    evaluated_rows.*,
    period,
    evaluation = 'random_folds' or not (is_evaluation or is_marked_entity is true or (time_code >= start_code) is true) as is_training,
    case when is_evaluation then greatest(1, len(list_filter(quarter_start_codes, lambda code: code <= time_code)))::integer end as quarter
from evaluated_rows
cross join {{ ref('headroom_evaluation') }}
left join {{ ref('headroom_times') }} using (time_code)
left join marked_entities using (entity_id)
