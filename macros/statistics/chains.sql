{# The rollup behind headroom_subset_information, whose header explains it. #}

{# Reads from `chains` (headroom_chains) what decides the text of the rollup: whether records are sampled, whether the sums of
   a number outcome are carried, and for each batch the features in its sort keys. Returns a placeholder until it is built. #}
{% macro headroom_get_chain_plan(chains, layout) %}
    {% set query = 'select batch, to_json(key_multipliers), share < 1, is_number from ' ~ chains ~ ' where size = 0 order by chain' %}
    {% set rows = run_query(query).rows | list if execute and load_relation(chains) else [[1, '[1]', false, false]] %}
    {% set key_features = {} %}
    {% for row in rows %}
        {% set batch_features = key_features.setdefault(row[0] | int, {}) %}
        {% for feature, multiplier in zip(layout, fromjson(row[1])) if multiplier %}
            {% do batch_features.update({feature.feature_id: feature}) %}
        {% endfor %}
    {% endfor %}
    {{ return({'key_features': key_features, 'is_sampled': rows[0][2], 'is_number': rows[0][3]}) }}
{% endmacro %}


{# Counts the cells of every subset of the chains in `batch`, grouped by headroom_group_by_training_count.
   `cells` has one row per cell and outcome, and one row per cell with a null outcome_id. #}
{% macro headroom_aggregate_chains(layout, cells, chains, plan, batch) -%}
    {%- set sums = ['records', 'training_records', 'scored_records'] + (['training_total', 'validation_total'] if plan.is_number else []) %}
    {%- set words, next_words = headroom_repeat_per_word(layout, 'word#'), headroom_repeat_per_word(layout, 'next_word#') -%}
    with recursive entry_steps as materialized (
        -- Sorting by a chain's features puts each cell next to its closest match. The highest bit on which their keys differ gives
        -- the step from which the cell is unique. It enters the rollup only there, which saves most of the work on a sparse table.
        select chain, cell_id, coalesce(step, (select max(step) from {{ chains }})) as step
        from (
            select chain, cell_id, length(bin(least(xor(key, lag(key) over sorted), xor(key, lead(key) over sorted)))) - 1 as highest_bit
            from (
                select chain, cell_id,
                    {%- for features in plan.key_features[batch].values() | batch(3) %}
                    {{ '+ ' if not loop.first }}
                    {%- for feature in features -%}
                    ((word{{ feature.bin_word }} >> {{ feature.bin_shift }}) & {{ 2 ** feature.bin_bits - 1 }}) * key_multipliers[
                    {{- feature.feature_id }}]{{ ' + ' if not loop.last }}
                    {%- endfor %}
                    {%- endfor %} as key
                from {{ cells }} cross join {{ chains }}
                where outcome_id is null and size = 0 and batch = {{ batch }}
            )
            window sorted as (partition by chain order by key)
        )
        left join (
            select chain, unnest(range(62, 0, -1)) as highest_bit, unnest(key_bit_steps) as step from {{ chains }} where size = 0
        ) using (chain, highest_bit)
    ),

    entering_cells as materialized (
        select * from {{ cells }} inner join entry_steps using (cell_id)
    ),

    rolled_up as (
        -- The seed is an empty cell, which keeps the recursion running until real cells enter.
        select
            1::tinyint as chain, max(step) as step, {{ headroom_repeat_per_word(layout, '0::bigint as word#') }}, 1 as outcome_id,
            0::double as {{ sums | join(', 0::double as ') }}
        from {{ chains }}
        union all
        select chain, min(step) - (outcome_id is not null)::integer, {{ next_words }}, outcome_id, sum({{ sums | join('), sum(') }})
        from (
            select *, {{ headroom_repeat_per_word(layout, headroom_get_sql_macro_name('keep_features') ~ '(word#, mask#) as next_word#') }}
            from (
                select * from rolled_up
                union all
                select chain, step, {{ words }}, outcome_id, {{ sums | join(', ') }} from entering_cells
                where step = (select max(step) from rolled_up where outcome_id is not null)
            )
            inner join (select chain, step, {{ headroom_repeat_per_word(layout, 'next_masks[#] as mask#') }} from {{ chains }})
                using (chain, step)
            where outcome_id is not null
        )
        -- One pass gives this subset's cell totals, and the next smaller subset's counts by cell and outcome.
        group by grouping sets ((chain, {{ words }}), (chain, {{ next_words }}, outcome_id))
    )

    {{ headroom_group_by_training_count('rolled_up', plan.is_number) }}
    union all
    -- At the steps before it enters the rollup, a cell's counts do not change.
    select * replace (unnest(generate_series(step + (outcome_id is null)::integer, (select max(step) from {{ chains }})))::integer as step)
    from (
    {{ headroom_group_by_training_count('entering_cells', plan.is_number) }}
    )
{%- endmacro %}


{# Cells with equal training counts have equal log terms, so they are merged before any logarithm is taken. #}
{% macro headroom_group_by_training_count(cells, is_number) -%}
    select
        chain,
        step,
        outcome_id,
        case when scored_records > 0 then training_records else 0 end as training_records,
        sum(scored_records) as scored_records,
        count(*) as cells,
        sum((records = 1)::double) as singletons,
        {{ 'sum(' ~ headroom_compute_error_reduction('cells.scored_records') ~ ')' if is_number else 'null::double' }} as error_reduction
    from {{ cells }} as cells
    where records > 0 and (outcome_id is null or (scored_records > 0 and training_records > 0))
    group by 1, 2, 3, 4
{%- endmacro %}
