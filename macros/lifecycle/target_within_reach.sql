{# Fails for each urgent finding, and for each target score past its ceiling: the one given here, else
   those of headroom_target. It runs in the user's project, so it names this package's macros and models in full. #}
{% test headroom_target_within_reach(model, metric=none, score=none, analysis=none) %}
    -- Waiting for the summary means that a failure here skips no model, so the results are still published.
    -- depends_on: {{ ref('headroom', 'headroom_summary') }}
    {% set work = {
        'run': ref('headroom', 'headroom_run'),
        'ceilings': ref('headroom', 'headroom_ceilings'),
        'targets': ref('headroom', 'headroom_targets'),
        'findings': ref('headroom', 'headroom_findings'),
    } %}
    {% if execute and flags.WHICH in ['build', 'test', 'retry'] %}
        {% set tables = headroom.headroom_find_analysis(model.identifier, analysis, work) %}
        {% set failures = run_query(headroom.headroom_select_gate_failures(tables, metric, score)).columns[0].values() if tables else [
            'there is no analysis of it' ~ (' named "' ~ analysis ~ '"' if analysis is not none else '')
            ~ '. Build with headroom_records naming this model. Give each model a headroom_name of its own.'
        ] %}
        {#- dbt itself only counts the rows. #}
        {% for failure in failures %}{% do print('Headroom fails ' ~ model.identifier ~ ': ' ~ failure) %}{% endfor %}
        select unnest({{ headroom.headroom_quote_array(failures) }}) as failure
    {% else %}
        {{ headroom.headroom_select_gate_failures(work, metric, score) }}
    {% endif %}
{% endtest %}


{# The tables of the latest analysis of a model, or of the one with this name; none if there is none.
   The work tables hold the last build, which is not yet published while its tests run. #}
{% macro headroom_find_analysis(source, name, work) %}
    {% set query %}
        with builds as (
            select name, source, built_at, true as is_in_work from {{ work.run }}
            union all
            select name, source, built_at, false from ({{ headroom.headroom_select_earlier_builds('null as name, null as source, null as built_at') }})
        ),
        latest as (
            select * from builds qualify row_number() over (partition by name order by is_in_work desc, built_at desc) = 1
        )
        select is_in_work, to_json(name), built_at::varchar from latest
        where source = {{ headroom.headroom_quote_literal(source) }}
        {{ 'and name = lower(' ~ headroom.headroom_quote_literal(name) ~ ')' if name is not none }}
        order by built_at desc
    {% endset %}
    {% for is_in_work, found, built_at in run_query(query) %}
        {% if is_in_work %}
            {{ return(work) }}
        {% endif %}
        {% do print('Headroom judges ' ~ source ~ ' by its results of ' ~ built_at ~ ' UTC.') %}
        {% set tables = {} %}
        {% for table in work %}
            {% do tables.update({table: headroom.headroom_get_named_result_relation(fromjson(found or 'null'), table)}) %}
        {% endfor %}
        {{ return(tables) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro headroom_select_gate_failures(tables, metric, score) %}
    {% set losses = headroom.headroom_get_metrics() | selectattr('direction', 'lt', 0) | map(attribute='metric') | list %}
    with requested as (
        select case
            when {{ metric is not none and score is number }}
                then {{ headroom.headroom_quote_map({headroom.headroom_resolve_metric_name(metric | string): score if score is number else 0}, 'double') }}
            when {{ metric is none and score is none }} and count(*) > 0 then map(list(metric), list(target))
            else error('Give this test a metric and a score, or set headroom_target.')
        end as scores
        from {{ tables.targets }}
    ),

    optimistic_bounds as (
        select metric, metric in ({{ headroom.headroom_quote_literals(losses) }}) as is_loss, if(is_loss, ceiling_low, ceiling_high) as optimistic_bound
        from {{ tables.ceilings }}
    )

    select printf(
        'The target for %s is %.10g, but no model should %s %.' || if(abs(optimistic_bound) < 0.1, '4g.', '4f.'),
        metric, target_score, if(is_loss, 'get under', 'pass'), optimistic_bound
    ) as failure
    from (select unnest(map_keys(scores)) as metric, unnest(map_values(scores)) as target_score from requested)
    left join optimistic_bounds using (metric)
    where case
        when optimistic_bounds.metric is null then error('"' || metric || '" is no metric of the ceilings table.')
        when is_loss then target_score < optimistic_bound
        else target_score > optimistic_bound
    end
    union all
    select message from {{ tables.findings }} where is_urgent
{% endmacro %}
