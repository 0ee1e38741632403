{% do source('headroom', 'your_records') if headroom_is_standalone() %}
{% do headroom_declare_input_references() %}
{#- A command that builds nothing, such as dbt docs generate, compiles for the input of the last build. #}
{% set input = headroom_resolve_input() if headroom_is_building() else headroom_get_input(this) %}
{% set candidate_groups = input.get('candidate_groups', []) %}
{% set requested_metrics = headroom_get_requested_metrics(input) %}

select
    {{ headroom_quote_literal(input.source) }} as source,
    {{ input.is_number }} as is_number,
    {{ input.seed }} as seed,
    {{ input.shuffles }} as shuffles,
    {{ headroom_quote_literal(headroom_get_chosen_metric(input)) }}::varchar as chosen_metric,
    {{ headroom_quote_array(requested_metrics | map(attribute='metric') | list) }} as requested_metrics,
    {{ headroom_quote_array(requested_metrics | selectattr('has_own_fits') | map(attribute='training_loss') | list) }} as losses,
    {%- for error in ['false_negative', 'false_positive'] %}
    {{ tojson((input.costs or {}).get(error)) }}::double as {{ error }}_cost,
    {%- endfor %}
    {{ tojson(input.worth) }}::double as requested_worth,
    {{ tojson(input.flag_share) }}::double as requested_flag_share,
    {{ headroom_quote_array(input.estimators) }} as estimators,
    {{ headroom_quote_literal(tojson(input.get('custom_estimators', {}))) }}::json::map(varchar, varchar) as custom_estimators,
    {{ headroom_quote_map(input.target, 'double') }} as target,
    {{ headroom_quote_array(input.checked) }} as checked,
    {{ headroom_quote_literal(tojson(candidate_groups)) }}::json::struct(name varchar, columns varchar[], is_related boolean)[] as candidate_groups,
    {{ input.estimators | length > 0 and ('related' in input or candidate_groups | length > headroom_get_constant('max_single_candidates')) }}
        as should_screen_candidates,
    {{ input.flag is not none }} as has_flag,
    {%- for role in ['held_out', 'group', 'time', 'predictions'] %}
    {{ headroom_get_column_by_role(input, role) is not none }} as has_{{ role }},
    {%- endfor %}
    {{ headroom_get_setting('test_records') is not none }} as has_test_records,
    {{ headroom_quote_map(input.skipped_rows, 'bigint') }} as skipped_rows,
    {{ headroom_quote_array(input.notes) }} as reader_notes,
    {{ headroom_quote_literal(input.sample_share) }}::double as sample_share,
    {{ headroom_quote_literal(input.sampled_from) }}::bigint as sampled_from,
    {{ headroom_quote_literal(tojson(input)) }}::json as input,
    {{ headroom_quote_literal(tojson(headroom_get_given_vars())) }}::json as vars
