{% macro headroom_define_outcomes_where(name, is_number) %}
    {% set query %}
        with requested as (
            select
                name,
                unnest(case
                    when json_type(argument) is distinct from 'ARRAY' then [argument ->> '$']
                    when json_array_length(argument) > 0 then argument ->> '$[*]'
                    else error('Give at least one value for "' || name || '".')
                end) as requested_value
            from (
                select unnest(map_keys(pairs)) as name, unnest(map_values(pairs)) as argument
                from (select to_json(feature_values)::map(varchar, json) as pairs)
            )
        ),

        requested_codes as materialized (
            select requested_features.*, (
                select coalesce(
                    min(code) filter (where value is not distinct from requested_value),
                    min(code) filter (where {{ headroom_match_class('requested_value', "coalesce(value, '')") }}),
                    error('No record has ' || {{ headroom_format_quoted('requested_value') }}
                        || ' for "' || requested_features.feature || '". Its values are: '
                        || {{ headroom_format_truncated_list('list(' ~ headroom_format_quoted('value') ~ ' order by code)', 20) }} || '.')
                )
                from {{ headroom_get_store_relation('feature_values') }} as stored_values
                where stored_values.feature_id = requested_features.feature_id
            ) as code
            from ({{ headroom_select_features_by_name('requested') }}) as requested_features
        ),

        fields as (
            select code_word, code_shift, code_bits, list(code) as allowed_codes
            from requested_codes
            group by all
        ),

        matched as (
            select cell_outcomes.*
            from {{ headroom_get_store_relation('cell_outcomes') }} as cell_outcomes
            inner join {{ headroom_get_store_relation('cell_keys') }} using (cell_id)
            cross join (select coalesce(list(fields), []) as conditions from fields)
            where len(list_filter(conditions, lambda f: not list_contains(
                f['allowed_codes'], {{ headroom_extract_bits("codes[f['code_word']]", "f['code_shift']", "f['code_bits']") }}
            ))) = 0
        )

        {% if is_number %}
            {% set squared_error = headroom_compute_centred_sum_of_squares('squares', 'total', 'record_count') %}
            select
                coalesce(record_count, 0)::bigint as records,
                {{ headroom_convert_to_outcome_units('total / record_count', is_level=true) }} as mean,
                {{ headroom_convert_to_outcome_units('sqrt(' ~ squared_error ~ ' / record_count)') }} as spread,
                {{ headroom_convert_to_outcome_units('min_number', is_level=true) }} as lowest,
                {{ headroom_convert_to_outcome_units('max_number', is_level=true) }} as highest,
                outcome_mean as overall_mean,
                outcome_spread as overall_spread
            from (
                select
                    sum(records) as record_count, sum(total) as total, sum(squares) as squares,
                    min(lowest) as min_number, max(highest) as max_number
                from matched
            )
            cross join {{ headroom_get_published_relation('run') }}
        {% else %}
            select
                outcome,
                coalesce(matched_records, 0) as records,
                {{ headroom_compute_ratio('coalesce(matched_records, 0)', 'sum(matched_records) over ()') }} as share,
                outcomes.share as overall_share
            from {{ headroom_get_store_relation('outcomes') }} as outcomes
            left join (select outcome_id, sum(records)::bigint as matched_records from matched group by outcome_id) using (outcome_id)
            order by outcome_id
        {% endif %}
    {% endset %}
    {{ headroom_define_table_macro(name, 'feature_values', "
        The outcomes of the records with these values of some or all features, as in
        outcomes_where({weather: ['fog', 'snow'], lighting: null}). It takes a struct or a map; a list means any of its values.", query) }}
{% endmacro %}
