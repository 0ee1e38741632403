{# The evaluation records: those that the headline figures are about. docs/evaluation.md has the rules. #}

{# Whether a setting can select evaluation records. If none can, the models omit their branches for them. #}
{% macro headroom_has_evaluation_setting() %}
    {% for name in ['time', 'held_out', 'test_records'] if headroom_get_var(name, none) is not none %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{# A query with one row for each value of the held-out column: its name, held_out_code and is_held_out. #}
{% macro headroom_select_holdout_values(column_values, columns) -%}
    select
        name,
        code as held_out_code,
        case
            when {{ headroom_normalize_text('value') }} in ('true', 't', 'yes', 'y', '1', 'test', 'valid', 'validation') then true
            when coalesce({{ headroom_normalize_text('value') }}, '0') in ('false', 'f', 'no', 'n', '0', 'train', 'training') then false
            else error('headroom_held_out: "' || name || '" must be true or false, but holds "' || value || '".')
        end as is_held_out
    from {{ column_values }}
    inner join {{ columns }} using (column_id)
    where role = 'held_out'
{%- endmacro %}


{# Whether a row's records are evaluation records. The row needs time_code, held_out_code and the columns of headroom_evaluation. #}
{% macro headroom_is_evaluation() -%}
    case evaluation
        when 'held_out' then list_contains(held_out_codes, held_out_code)
        when 'latest_records' then time_code >= start_code
        else true
    end
{%- endmacro %}


{# Whether headroom_evaluation_counts has rows. Only that model splits the counts by time and by candidate values. #}
{% macro headroom_has_evaluation_counts() %}
    {{ return(headroom_has_evaluation_setting() or headroom_has_candidates()) }}
{% endmacro %}


{# A query with the columns of headroom_evaluation_counts. Where that model is empty, every record of `counts` is both a
   training record and an evaluation record, in different folds. #}
{% macro headroom_select_vector_counts(counts, evaluation_counts) -%}
    {%- if headroom_has_evaluation_counts() -%}
    select * from {{ evaluation_counts }}
    {%- else -%}
    select
        *, cell_id as vector_id, null::integer as time_code, null::integer[] as candidate_codes,
        true as is_evaluation, true as is_training, 1 as quarter
    from {{ counts }}
    {%- endif -%}
{%- endmacro %}
