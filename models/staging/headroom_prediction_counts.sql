{% set input = headroom_get_input(ref('headroom_settings')) %}
{% set raw_counts, value_codes = ref('headroom_raw_prediction_counts'), ref('headroom_value_codes') %}
{% set features, outcomes, outcome_scale = ref('headroom_features'), ref('headroom_outcomes'), ref('headroom_outcome_scale') %}
{% set prediction_column = headroom_get_column_by_role(input, 'predictions') %}
{% set absent_class_id = 0 %}

{% if not prediction_column -%}
-- headroom_predictions is not set.
select
    cell_id, outcome_id, outcome_number, entity_id, time_code, held_out_code, segment_codes,
    null::integer as predicted_id, null::double[] as y_pred, records
from {{ ref('headroom_encoded_rows') }}
limit 0
{%- else -%}
{% set layout = headroom_get_bit_layout(features) %}
with cell_keys as (
    select cell_id, codes from {{ ref('headroom_encoded_rows') }} where is_first_of_cell
),

encoded_predictions as (
    {{ headroom_encode_rows(layout, input, raw_counts, value_codes, outcome_scale, ['predicted_text', 'probability_texts', 'records']) }}
),

-- A model that was fitted on true and false often predicts 1 and 0.
classes as (
    select
        *,
        case when bool_and({{ headroom_normalize_text('outcome') }} in ('true', 'false')) over ()
            then ({{ headroom_normalize_text('outcome') }} = 'true')::integer::varchar end as boolean_digit
    from {{ outcomes }}
),

-- The class names that the user gave: the keys of headroom_predictions, or the values of its column.
class_names as (
    {%- for column in input.probability_columns %}
    select {{ headroom_quote_array(column.class_spellings) }} as spellings {{ 'union' if not loop.last }}
    {%- else %}
    select distinct [predicted_text] as spellings from {{ raw_counts }} where is_kept and {{ not input.is_number }}
    {%- endfor %}
),

class_matches as (
    select
        spellings,
        arg_min(outcome_id, (outcome <> spellings[1], outcome_id)) filter (
            where {{ headroom_match_class_in_list('spellings', 'outcome') }}
                or {{ headroom_match_class_in_list('spellings', 'boolean_digit') }}
        ) as matched_id,
        string_agg(outcome, ', ' order by outcome_id) as class_list,
        count(*) as class_count
    from class_names
    cross join classes
    group by spellings
),

-- Once every class has a probability column, a further one is for a class that is absent from the table.
class_ids as (
    select
        spellings,
        case
            when matched_id is not null or {{ headroom_is_placeholder(headroom_normalize_text('spellings[1]')) }} then matched_id
            when {{ input.probability_columns != [] }} and count(distinct matched_id) over () = class_count then {{ absent_class_id }}
            else error(
                'headroom_predictions: "' || spellings[1] || '" is not a class. The classes are: ' || class_list
                || '. For probabilities, give {class: column}. For predicted numbers, set headroom_metric to r_squared.'
            )
        end as class_id
    from class_matches
),

class_lookup as (
    select
        map(list(spellings), list(class_id)) as ids_by_name,
        [
            {%- for column in input.probability_columns %}
            ids_by_name[{{ headroom_quote_array(column.class_spellings) }}]{{ ',' if not loop.last }}
            {%- endfor %}
        ]::integer[] as probability_class_ids,
        (select count(*)::integer from {{ outcomes }}) as class_count
    from class_ids
),

-- Only the predictions of a number have value codes.
predicted_numbers as (
    select
        unnest(spellings) as predicted_text,
        case
            when isfinite(number) then (number - outcome_mean) / outcome_spread
            when not {{ headroom_is_placeholder(headroom_normalize_text("coalesce(value, '')")) }}
                then error('headroom_predictions: "' || value || '" is not a finite number.')
        end as predicted_number
    from {{ value_codes }}
    cross join {{ outcome_scale }}
    where column_id = {{ prediction_column.id }}
),

parsed_predictions as materialized (
    select
        [{{ headroom_repeat_per_word(layout, 'code_word#', 'code') }}] as codes,
        outcome_id,
        outcome_number,
        entity_id,
        time_code,
        held_out_code,
        segment_codes,
        ids_by_name[[predicted_text]] as predicted_id,
        predicted_number,
        list_transform(probability_texts, lambda text: case
            when {{ headroom_is_placeholder('text') }} then null
            when {{ headroom_parse_probability('text') }} between 0 and 1 then {{ headroom_parse_probability('text') }}
            else error('headroom_predictions: "' || text || '" is not a probability from 0 to 1.')
        end) as probabilities,
        records
    from encoded_predictions
    cross join class_lookup
    left join predicted_numbers using (predicted_text)
),

-- One class may have no column: it gets the remaining probability. Rounded probabilities are normalized below.
completed_predictions as (
    select
        *,
        list_sum(probabilities) as probability_sum,
        list_filter(probability_class_ids, lambda class_id: class_id is distinct from {{ absent_class_id }}) as present_class_ids,
        case
            when probabilities is null then null
            when len(list_distinct(present_class_ids)) < greatest(len(present_class_ids), class_count - 1)
                then error('headroom_predictions: give one probability column for each class, or for all but one.')
            when probability_sum > 1.05 or (len(probabilities) >= class_count and probability_sum < 0.95)
                then error('headroom_predictions: a record''s probabilities add up to ' || round(probability_sum, 3) || ', not 1.')
            else list_transform(
                generate_series(1, class_count),
                lambda class_id: coalesce(probabilities[list_position(probability_class_ids, class_id)], greatest(0, 1 - probability_sum))
                -- If an absent class has probability 1, the present classes are equally likely.
                + case when len(probabilities) > class_count then 1e-12 else 0 end
            )
        end as class_weights
    from parsed_predictions
    cross join (select probability_class_ids, class_count from class_lookup) as lookup
    -- A record without a prediction is not audited.
    where predicted_id is not null or predicted_number is not null or list_count(probabilities) = len(probabilities)
)

select
    cell_id,
    outcome_id,
    outcome_number,
    entity_id,
    time_code,
    held_out_code,
    segment_codes,
    coalesce(predicted_id, list_position(class_weights, list_max(class_weights))) as predicted_id,
    case
        when predicted_number is not null then [predicted_number]
        else list_transform(class_weights, lambda weight: weight / list_sum(class_weights))
    end as y_pred,
    sum(records)::bigint as records
from completed_predictions
inner join cell_keys using (codes)
group by 1, 2, 3, 4, 5, 6, 7, 8, 9
{%- endif %}
