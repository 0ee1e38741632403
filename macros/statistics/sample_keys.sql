{# A query that adds to encoded `rows` the keys under which headroom_sample holds their records: vector_id, which is null if the vector
   was not sampled, and cluster_id. It also adds is_evaluation. The arguments are relations. #}
{% macro headroom_add_sample_keys(rows, evaluation, sampled_cells, counts, duplicate_stats) -%}
    select keyed_rows.*, vectors.vector_id
    from (
        select encoded.*, {{ headroom_is_evaluation() }} as is_evaluation, {{ headroom_get_cluster_id() }} as cluster_id
        from {{ rows }} as encoded
        left join ({{ headroom_select_entity_batches(counts) }}) as entity_batches using (entity_id)
        cross join {{ evaluation }}
        cross join {{ duplicate_stats }}
    ) as keyed_rows
    left join {{ sampled_cells }} as vectors
        on {{ headroom_match_keys('keyed_rows', 'vectors', ['cell_id', 'time_code', 'is_evaluation']) }}
{%- endmacro %}


{# The columns on which the records of a row of headroom_sample agree. #}
{% macro headroom_list_sample_keys() %}
    {{ return(['vector_id', 'outcome_id', 'outcome_number', 'cluster_id']) }}
{% endmacro %}


{# A join condition on the columns `keys`, in which null equals null. #}
{% macro headroom_match_keys(left, right, keys) -%}
    {% for key in keys %}{{ left }}.{{ key }} is not distinct from {{ right }}.{{ key }}{{ ' and ' if not loop.last }}{% endfor %}
{%- endmacro %}
