{% macro headroom_define_flagging_for_budget(name, is_number) %}
    {% set query %}
        with sweep as (
            {{ headroom_select_flagging_rules() }}
        ),

        within_budget as (
            select *
            from sweep
            where case
                when budget between 0 and 1 then flagged_share <= budget
                else error('Give the budget as a share of the records, from 0 to 1, such as 0.05.')
            end
            qualify row_number() over (partition by basis order by true_flags desc, flagged asc) = 1
        ),

        -- Many small cells share one rate, so even the highest threshold can exceed the budget.
        over_budget as (
            select *
            from sweep
            where flagged_share > budget
            qualify row_number() over (partition by basis order by flagged) = 1
        )

        select
            within_budget.*,
            over_budget.threshold as next_threshold,
            (budget - within_budget.flagged_share) / (over_budget.flagged_share - within_budget.flagged_share) as next_share,
            within_budget.recall + coalesce(next_share * (over_budget.recall - within_budget.recall), 0) as recall_at_budget
        from within_budget
        left join over_budget using (basis)
        order by basis
    {% endset %}
    {{ headroom_define_table_macro(name, 'budget', "
        For each basis of flagging_sweep, the threshold that finds most of the flagged class
        while flagging at most this share of the records, as in flagging_for_budget(0.05). Spending the rest of the budget on a
        random next_share of the records that next_threshold adds gives recall_at_budget.",
        headroom_require_classes(query, is_number)) }}
{% endmacro %}


{% macro headroom_define_flagging_for_cost(name, is_number) %}
    {% set query %}
        select *, (false_flags + miss_cost::double * missed) / records as cost_per_record
        from ({{ headroom_select_flagging_rules() }})
        where case
            when miss_cost >= 0 and isfinite(miss_cost::double) then true
            else error('Give the cost of a miss in false alarms, such as 20.')
        end
        qualify row_number() over (partition by basis order by cost_per_record, flagged) = 1
        order by basis
    {% endset %}
    {{ headroom_define_table_macro(name, 'miss_cost', "
        For each basis of flagging_sweep, the threshold that costs least
        when a miss costs this many false alarms, as in flagging_for_cost(20). It is chosen on the records it is scored on.",
        headroom_require_classes(query, is_number)) }}
{% endmacro %}


{% macro headroom_define_flagged_cells(name, is_number) %}
    {% set cells %}
        (
            select
                cell_id,
                training_records,
                flag_training_records,
                {{ headroom_compute_ratio('flag_training_records', 'training_records') }} as rate
            from {{ headroom_get_store_relation('cell_totals') }}
            where rate >= min_rate
        )
    {% endset %}
    {% set query = headroom_describe_cells(cells, headroom_get_store_relation) ~ ' order by rate desc, training_records desc, cell_id asc' %}
    {{ headroom_define_table_macro(name, 'min_rate', "
        The cells that a held_out threshold flags: those whose training rate of the flagged class
        reaches it, as in flagged_cells(0.25).",
        headroom_require_classes(query, is_number)) }}
{% endmacro %}


{# Returns `query`. For a number outcome, returns a query with the same columns that raises an error, so that selecting
   a column by name reports the cause instead of a missing column. #}
{% macro headroom_require_classes(query, is_number) %}
    {% if is_number %}
        select rules.* from (select 1) left join ({{ query }}) as rules on true
        where error('Only a class can be flagged, and this outcome is a number. To flag high values, analyse a yes-or-no column that marks them.')
    {% else %}
        {{ query }}
    {% endif %}
{% endmacro %}


{# Every threshold of the sweep, and for each basis the rule that flags nothing,
   whose threshold is null. The model's records are weighted where it was scored on a sample. #}
{% macro headroom_select_flagging_rules() %}
    with totals as (
        select
            unnest(['held_out', 'hindsight']) as basis,
            unnest([sum(validation_records), sum(records)])::bigint as records,
            unnest([sum(flag_validation_records), sum(flag_records)])::bigint as class_records
        from {{ headroom_get_store_relation('cell_totals') }}
        union all
        select 'reference', max(flagged), max(true_flags) from {{ headroom_get_published_relation('flagging_sweep') }} where basis = 'reference'
    ),

    rules as (
        select * exclude (cost) from {{ headroom_get_published_relation('flagging_sweep') }}
        union all by name
        select basis, 0 as flagged, 0 as true_flags, {{ headroom_compute_ratio(0, 'class_records') }} as recall from totals
    )

    select
        rules.*,
        {{ headroom_compute_ratio('flagged', 'records') }} as flagged_share,
        flagged - true_flags as false_flags,
        class_records - true_flags as missed,
        records
    from rules
    inner join totals using (basis)
    where records > 0
{% endmacro %}
