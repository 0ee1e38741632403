{# One row for each metric. Its formula is a column of the same name in headroom_scores or headroom_ranking_metrics.
   models/scoring/_scoring.yml describes the keys. Python renders this macro too, so `return` must be its only dbt call. #}
{% macro headroom_get_metrics() %}
    {% set class_metric = {
        'metric': none, 'alias': none, 'label': none, 'direction': 1, 'lowest': 0, 'highest': 1,
        'task_type': 'classes', 'training_loss': 'log_loss', 'class_scope': 'outcome', 'prediction_type': 'classes',
        'has_ceiling': true, 'is_percent': false, 'has_units': false, 'is_plain': false, 'is_skill': false,
        'has_threshold': false, 'has_own_fits': false,
    } %}
    {% set probability_metric = dict(class_metric, prediction_type='probabilities') %}
    {% set ranking_metric = dict(probability_metric, class_scope='flag') %}
    {% set threshold_metric = dict(class_metric, has_threshold=true) %}
    {% set number_metric = dict(class_metric, task_type='number', training_loss='squared_error', prediction_type='numbers') %}
    {% set number_error = dict(number_metric, direction=-1, highest=none, has_units=true) %}
    {% set trained_error = dict(number_error, has_own_fits=true, has_units=false) %}
    {{ return([
        dict(class_metric, metric='accuracy', label='an accuracy', is_percent=true, is_plain=true),
        dict(class_metric, metric='balanced_accuracy', label='a balanced accuracy', class_scope='classes', is_percent=true),
        dict(probability_metric, metric='brier_skill', label='a Brier skill', lowest=none, is_skill=true),
        dict(ranking_metric, metric='roc_auc', label='a ROC AUC'),
        dict(ranking_metric, metric='average_precision', label='an average precision'),
        dict(ranking_metric, metric='recall_at_share', label='a recall', is_percent=true),
        dict(probability_metric, metric='log_loss', label='a log-loss', direction=-1, highest=none),
        dict(threshold_metric, metric='f1', label='an F1', class_scope='flag'),
        dict(threshold_metric, metric='macro_f1', label='a macro F1', class_scope='classes'),
        dict(threshold_metric, metric='matthews_correlation', alias='mcc', label='a Matthews correlation', class_scope='minority', lowest=-1),
        dict(threshold_metric, metric='cost', label='a cost per record', class_scope='flag', direction=-1, highest=none, has_units=true),
        dict(class_metric, metric='recall', label='a recall', class_scope='classes', has_ceiling=false, is_percent=true),
        dict(number_metric, metric='r_squared', label='an R²', lowest=none, is_plain=true, is_skill=true),
        dict(number_error, metric='rmse', label='an RMSE'),
        dict(trained_error, metric='mean_absolute_error', alias='mae', label='a mean absolute error', training_loss='absolute_error', has_units=true),
        dict(
            trained_error, metric='mean_absolute_percentage_error', alias='mape', label='a mean absolute percentage error',
            training_loss='relative_error', is_percent=true
        ),
        dict(trained_error, metric='rmsle', label='an RMSLE', training_loss='squared_log_error'),
    ]) }}
{% endmacro %}


{# Returns the metric that `name` stands for, in any letter case. Any other `name` is returned unchanged. #}
{% macro headroom_resolve_metric_name(name) %}
    {% for row in headroom.headroom_get_metrics() if name is string and name | lower in [row.metric, row.alias] %}
        {{ return(row.metric) }}
    {% endfor %}
    {{ return(name) }}
{% endmacro %}


{# Returns the metric that the settings choose to decide on, or none if they leave it to the default. #}
{% macro headroom_get_chosen_metric(settings) %}
    {{ return(settings.metric or ('cost' if settings.costs else settings.target | first if settings.target | length == 1 else none)) }}
{% endmacro %}


{# Returns the rows of the chosen metric, the targets' metrics, and the cost if there are costs. #}
{% macro headroom_get_requested_metrics(settings) %}
    {% set names = [settings.metric, 'cost' if settings.costs] + settings.target | list %}
    {{ return(headroom_get_metrics() | selectattr('metric', 'in', names) | list) }}
{% endmacro %}


{# Returns the name of the setting that requests `metric`, for an error message. #}
{% macro headroom_get_requesting_setting(settings, metric) %}
    {{ return('metric' if metric == settings.metric else 'target' if metric in settings.target else 'costs') }}
{% endmacro %}


{# Returns the value of `key` for each metric whose key `trait` is true. #}
{% macro headroom_list_metrics(trait, key='metric') %}
    {{ return(headroom_get_metrics() | selectattr(trait) | map(attribute=key) | list) }}
{% endmacro %}


{# SQL: whether the column `metric` names a metric whose key `trait` is true. #}
{% macro headroom_has_metric_trait(trait, metric='metric') -%}
    {{ metric }} in ({{ headroom_quote_literals(headroom_list_metrics(trait)) }})
{%- endmacro %}
