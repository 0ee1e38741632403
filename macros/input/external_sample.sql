{# Reading counts that Spark or another warehouse has made. docs/spark.md describes them. #}

{% macro headroom_add_count_setting(settings, names) %}
    {{ return(dict(settings, count='headroom_count') if settings.count is none and 'headroom_count' in names else settings) }}
{% endmacro %}


{# The last columns of a sample, after its count. #}
{% macro headroom_get_sample_columns() %}
    {{ return(['headroom_row_key', 'headroom_cell_chance', 'headroom_record_chance', 'headroom_all_records']) }}
{% endmacro %}


{# The size above which a sampled cell is subsampled: the square root of the sample size, so that the variance from
   drawing whole cells and the loss from subsampling both shrink as the sample grows. #}
{% macro headroom_compute_large_cell_size(record_probability, all_records) -%}
    sqrt({{ record_probability }} * {{ all_records }})
{%- endmacro %}


{# Gives every record the same inclusion probability. Weighting the counts would invent duplicate feature vectors, so a cell
   with a higher inclusion probability keeps a random subset of its records instead. #}
{% macro headroom_resample_external_counts(table) %}
    {% set names = table.columns[:-4] %}
    {% if table.columns[-4:] != headroom_get_sample_columns() %}
        {{ return(table) }}
    {% endif %}
    {% set positions %}{% for _ in names[1:] %}p{{ loop.index }}, {% endfor %}{% endset %}
    {% set sql %}(
        select {{ positions }}coalesce(sampled_count::varchar, count_text)
        from (
            select
                *,
                null::bigint as entity_id,
                try_cast(count_text as bigint) as records,
                record_probability / cell_probability as share,
                case when regexp_full_match(count_text, '\d+') then {{ headroom_sample_binomial('records', 'share', 'handover') }} end as sampled_count
            from {{ table.sql }} as external_sample ({{ positions }}count_text, count_id, cell_probability, record_probability)
        )
        where sampled_count is distinct from 0
    ){% endset %}
    {% set sizes = run_query('select headroom_record_chance::double::varchar, headroom_all_records::bigint::varchar from ' ~ table.sql ~ ' limit 1') %}
    {% set sample_share, sampled_from = sizes[0] if sizes | length else (1, none) %}
    {{ return(dict(table, sql=sql, columns=names, sample_share=sample_share, sampled_from=sampled_from)) }}
{% endmacro %}
