{# Metrics and scores as they appear in sentences. The arguments are SQL. The row must have `amount_decimals`,
   and for a gain `flag_records`: headroom_phrases has both. #}

{# "an accuracy", "a ROC AUC". #}
{% macro headroom_format_metric_name(metric) -%}
    case {{ metric }}{% for row in headroom_get_metrics() %} when '{{ row.metric }}' then '{{ row.label }}'{% endfor %} end
{%- endmacro %}


{# A figure in the outcome's units. #}
{% macro headroom_format_amount(amount) -%}
    format('{:,.' || amount_decimals || 'f}', round(({{ amount }})::double, amount_decimals) + 0)
{%- endmacro %}


{# A cost per record, as the cost of 1,000 records. #}
{% macro headroom_format_money(cost) -%}
    format('{:,.' || greatest(0, amount_decimals - 3) || 'f}', round((1000 * ({{ cost }}))::double, greatest(0, amount_decimals - 3)) + 0)
{%- endmacro %}


{# Three decimals, or as many as it takes not to show a score as 1 when it is not. #}
{% macro headroom_format_score(metric, score) -%}
    case
        when {{ headroom_has_metric_trait('is_percent', metric) }} then {{ headroom_format_percent(score) }}
        when {{ headroom_has_metric_trait('has_units', metric) }} then {{ headroom_format_amount(score) }}
        when {{ score }} > 0.9995 and {{ score }} < 1 then printf('%.4f', least(0.9999, {{ score }}))
        else printf('%.3f', round({{ score }}, 3) + 0)
    end
{%- endmacro %}


{# "an accuracy of 81.2%". #}
{% macro headroom_format_named_score(metric, score) -%}
    {{ headroom_format_metric_name(metric) }} || ' of ' || {{ headroom_format_score(metric, score) }}
{%- endmacro %}


{# A gain without its unit: points of a percentage, or records of the flagged class for a recall. #}
{% macro headroom_format_gain(metric, gain) -%}
    case
        when {{ metric }} = 'recall_at_share'
            then {{ headroom_format_integer('round((' ~ gain ~ ') * flag_records)') }}
        when {{ headroom_has_metric_trait('is_percent', metric) }} then printf('%.1f', round(100 * ({{ gain }}), 1) + 0)
        when {{ headroom_has_metric_trait('has_units', metric) }} then {{ headroom_format_amount(gain) }}
        else printf('%.3f', round({{ gain }}, 3) + 0)
    end
{%- endmacro %}


{% macro headroom_format_gain_unit(metric) -%}
    case when {{ metric }} <> 'recall_at_share' and {{ headroom_has_metric_trait('is_percent', metric) }} then ' points' else '' end
{%- endmacro %}


{# A forecast count of records, rounded to two significant digits. #}
{% macro headroom_format_rounded_integer(count) -%}
    {{ headroom_format_integer('round((' ~ count ~ ')::double, 1 - floor(log10(' ~ count ~ '))::integer)') }}
{%- endmacro %}


{# A recall as a number of records found and a precision, from a row with flag, flag_records, flag_rate and flagged_share. #}
{% macro headroom_format_recall_phrase(recall) -%}
    ' finds ' || {{ headroom_format_integer('round(' ~ recall ~ ' * flag_records)') }} || ' of the ' || {{ headroom_format_integer('flag_records') }}
    || ' ' || flag || ' records by flagging ' || printf('%g%%', 100 * flagged_share) || ' of all: a precision of '
    || {{ headroom_format_percent('least(1, round(' ~ recall ~ ' * flag_rate / flagged_share, 5))') }}
    || printf(', %.1f times chance', {{ recall }} / flagged_share)
{%- endmacro %}


{# "about 2.0 points (1.1 to 2.9).", from the columns gain_unit, and `gain` with the suffixes _text, _low_text and _high_text. #}
{% macro headroom_format_gain_interval(gain) -%}
    case
        when rtrim({{ gain }}_high_text, '0.') = '' then 'next to nothing.'
        when rtrim({{ gain }}_text, '0.') = '' then 'next to nothing (at most ' || {{ gain }}_high_text || gain_unit || ').'
        else 'about ' || {{ gain }}_text || gain_unit || ' (' || {{ gain }}_low_text || ' to ' || {{ gain }}_high_text || ').'
    end
{%- endmacro %}
