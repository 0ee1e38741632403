{# If the counts exceed the spark_rows budget, a sample of whole cells with their inclusion probabilities; else no SQL.
   A large cell has a higher probability, up to 1, so that no single draw dominates a result. On DuckDB,
   headroom_resample_external_counts then gives every record the same probability. With a numeric outcome nearly
   every record is a row, so rows of one record are subsampled to that common probability here.
   That probability s is the budget over the number of rows. A cell of n records is selected with probability s up to the size T of
   headroom_compute_large_cell_size, and with s n / T above it. It then keeps about max(T, s n) of its records, which slightly
   raises its hindsight bound. #}
{% macro headroom_sample_spark_counts(input, counts) %}
    {%- set count = headroom_get_spark_count_column(input) -%}
    {%- set records = 'try_cast(' ~ headroom_quote_spark_identifier(count) ~ ' as bigint)' -%}
    {%- set rows, all_records = run_query('select count(*), sum(greatest(' ~ records ~ ', 0)) from ' ~ counts)[0] | map('int') -%}
    {%- set names = input.names | reject('eq', count) | list + [count] -%}
    {%- set weight = 'try_cast(p' ~ names | length ~ ' as bigint)' -%}
    {%- set seed = headroom_get_setting('seed') -%}
    {%- if rows > headroom_get_budget('spark_rows') and all_records %}
    {%- set record_probability = headroom_get_budget('spark_rows') / rows %}
    with keyed_counts as (
        select *, xxhash64({{ seed }}, concat_ws(':'
            {%- for column in input.columns if column.is_feature %},
            {{ headroom_normalize_spark_value('p' ~ (names.index(column.name) + 1)) }}
            {%- endfor %}
        )) as cell,
        -- As JSON, since the hash of a list of columns skips the blank ones.
        pmod(xxhash64(to_json(struct({% for _ in names %}p{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}))), {{ 2 ** 52 }}) as row_key
        from {{ counts }} as counts ({% for _ in names %}p{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %})
    ),

    cell_probabilities as (
        select
            cell,
            least(1, {{ record_probability }}d * greatest(1, sum({{ weight }}) / {{ headroom_compute_large_cell_size(record_probability ~ 'd', all_records) }})) as cell_probability
        from keyed_counts
        group by cell
        having pmod(cell, {{ 2 ** 52 }}) / {{ 2 ** 52 }} < cell_probability
    )

    select
        {%- for name in names %}
        p{{ loop.index }} as {{ headroom_quote_spark_identifier(name) }},
        {%- endfor %}
        row_key as headroom_row_key,
        cast(if({{ weight }} = 1, {{ record_probability }}d, cell_probability) as double) as headroom_cell_chance,
        {{ record_probability }}d as headroom_record_chance,
        cast({{ all_records }} as bigint) as headroom_all_records
    from keyed_counts
    left join cell_probabilities using (cell)
    where case
        when {{ weight }} = 1 then pmod(xxhash64({{ seed }}, row_key), {{ 2 ** 52 }}) / {{ 2 ** 52 }} * cell_probability < {{ record_probability }}d
        else cell_probability is not null or coalesce({{ weight }}, -1) < 0
    end
    {%- endif %}
{% endmacro %}


{# Spellings that DuckDB will merge, such as 1 and 1.0 or two kinds of blank, are drawn together.
   Merging more than it does is harmless: the cells are still whole. #}
{% macro headroom_normalize_spark_value(column) -%}
    {%- set normalized_text = "lower(btrim(coalesce(cast(" ~ column ~ " as string), ''), ' \\t\\n\\r\\u00a0'))" -%}
    case
        when {{ normalized_text }} in ({% for mark in headroom_get_missing_markers() %}{{ headroom_quote_spark_literal(mark) }}{{ ', ' if not loop.last }}{% endfor %}) then ''
        else coalesce(cast(try_cast({{ normalized_text }} as double) + 0 as string), {{ normalized_text }})
    end
{%- endmacro %}
