{# From a row of predictions to the answer that a metric scores. #}

{# The class that a `rule` of headroom_decision_rules selects from the row's `y_pred`. Without a rule it is `predicted_class_id`,
   the most probable class. #}
{% macro headroom_apply_decision_rule(rule) -%}
    case
        when {{ rule }} is null then predicted_class_id
        when {{ rule }}.thresholds is not null then list_grade_up(
            list_transform(y_pred, lambda p, i: {{ rule }}.scales[i] * ({{ rule }}.thresholds[i] - p))
        )[1]
        when y_pred[{{ rule }}.flag_id] > {{ rule }}.flag_threshold then {{ rule }}.flag_id
        when predicted_class_id <> {{ rule }}.flag_id then predicted_class_id
        else list_grade_up(y_pred, 'desc')[2]
    end
{%- endmacro %}


{# Whether `rule` predicts the row's `class_id`, given only that class's probability `y_pred`. With more than two classes each is
   decided alone, which no rule that must choose one class can beat. #}
{% macro headroom_apply_decision_rule_to_class(rule) -%}
    case
        when {{ rule }}.thresholds is not null then y_pred > {{ rule }}.thresholds[class_id]
        when class_id = {{ rule }}.flag_id then y_pred > {{ rule }}.flag_threshold
        else 1 - y_pred <= {{ rule }}.flag_threshold
    end
{%- endmacro %}


{# A record's `loss`, in the outcome's units. The prediction is that of the fit for this loss if there is one, and else `y_pred`.
   The row needs outcome_id, outcome_number, loss_predictions and the columns of headroom_outcome_scale.
   For classes, every loss but log_loss is null. #}
{% macro headroom_compute_row_loss(loss) -%}
    {%- set outcome = '(outcome_mean + outcome_spread * outcome_number)' -%}
    {%- set prediction = 'coalesce(loss_predictions.' ~ loss ~ ', outcome_mean + outcome_spread * y_pred[1])' -%}
    {%- if loss == 'log_loss' -%}
    {{ headroom_compute_log_loss('y_pred[outcome_id]') }}
    {%- elif loss == 'squared_error' -%}
    (outcome_spread * (outcome_number - y_pred[1])) ** 2
    {%- elif loss == 'squared_log_error' -%}
    case when outcome_number is not null then ln((1 + greatest(0, {{ prediction }})) / (1 + greatest(0, {{ outcome }}))) ** 2 end
    {%- else -%}
    abs({{ prediction }} - {{ outcome }}){% if loss == 'relative_error' %} / nullif(abs({{ outcome }}), 0){% endif %}
    {%- endif -%}
{%- endmacro %}


{# The log-loss of a record whose class was given `probability`. It is clipped as in scikit-learn. #}
{% macro headroom_compute_log_loss(probability) -%}
    -ln(greatest({{ probability }}, 2 ** -52))
{%- endmacro %}


{# A query of one row: what headroom_select_answer needs to answer as the reference model does on the chosen metric.
   `vector_counts` is a query, and the other arguments are relations. #}
{% macro headroom_select_answer_rule(settings, fits, decision_rules, outcomes, vector_counts) -%}
    select
        chosen_metric,
        case chosen_metric
            {%- for row in headroom_get_metrics() if row.has_own_fits %}
            when '{{ row.metric }}' then '{{ row.training_loss }}'
            {%- endfor %}
            else if(is_number, 'squared_error', 'log_loss')
        end as training_loss,
        (
            select any_value(rule) from {{ decision_rules }}
            where metric = chosen_metric and fit_id = (select fit_id from {{ fits }} where is_reference)
        ) as rule,
        classes.*
    from {{ settings }}
    cross join (
        select
            list(outcome order by outcome_id) as labels,
            min(outcome_id) filter (where is_flag) as flag_id,
            list(coalesce(1 / training_records, 0) order by outcome_id) as class_weights
        from {{ outcomes }}
        left join (
            select outcome_id, sum(records) as training_records from ({{ vector_counts }}) where is_training group by outcome_id
        ) as training_counts using (outcome_id)
    ) as classes
{%- endmacro %}


{# The class, or the number in the outcome's units, in the type of the row's `outcome`. The row needs y_pred, predicted_class_id,
   loss_predictions, and the columns of headroom_select_answer_rule and headroom_outcome_scale. #}
{% macro headroom_select_answer() -%}
    coalesce(
        cast_to_type(labels[case chosen_metric
            when 'balanced_accuracy' then list_grade_up(list_transform(y_pred, lambda p, i: -p * class_weights[i]))[1]
            else {{ headroom_apply_decision_rule('rule') }}
        end], outcome),
        cast_to_type(case training_loss
            {%- for loss in headroom_list_metrics('has_own_fits', 'training_loss') %}
            when '{{ loss }}' then {{ headroom_round_deterministic('loss_predictions.' ~ loss, 'outcome_spread') }}
            {%- endfor %}
        end, outcome),
        cast_to_type({{ headroom_convert_to_outcome_units('y_pred[1]', is_level=true) }}, outcome)
    )
{%- endmacro %}
