{# A cell's values by feature name. `table` is a function from a model's short name to its relation,
   since the published `cells` is a view: decoding ten million cells would double the build time. #}
{% macro headroom_describe_cells(cells, table) %}
    with dictionary as (
        select
            list(feature order by feature_id) as names,
            list(struct_pack(code_word, code_shift, code_bits, start) order by feature_id) as fields,
            (select list(value order by feature_id, code) from {{ table('feature_values') }}) as texts
        from (
            select *, (sum(distinct_values) over (order by feature_id) - distinct_values + 1)::bigint as start
            from {{ table('features') }}
        )
    )
    select
        cells.*,
        map(names, list_transform(fields, lambda f: texts[f['start'] + {{ headroom_extract_bits("codes[f['code_word']]", "f['code_shift']", "f['code_bits']") }}])) as features
    from {{ cells }} as cells
    inner join {{ table('cell_keys') }} using (cell_id)
    cross join dictionary
{% endmacro %}


{% macro headroom_select_cells(table) %}
    with described_cells as (
        {{ headroom_describe_cells(table('cell_totals'), table) }}
    ),
    classes as (
        select cell_id, list((outcome_id, outcome, cell_outcomes.records)) as entries
        from {{ table('cell_outcomes') }} as cell_outcomes
        inner join {{ table('outcomes') }} using (outcome_id)
        where outcome is not null
        group by cell_id
    )
    select
        cell_id, records, is_mixed, features,
        map_from_entries(list_transform(list_sort(entries), lambda entry: (entry[2], entry[3]))) as outcomes,
        case when mean is null then flag_records end as flag_records,
        mean, spread
    from described_cells
    left join classes using (cell_id)
{% endmacro %}
