{# Queries that word label_noise and segment_scores, as (topic, statement). The arguments are relations. #}

{% macro headroom_select_label_statement(label_noise, row_predictions) -%}
    select
        'label_noise' as topic,
        'Up to about ' || printf('%.0f%%', 100 * max_error_rate) || ' of the labels may be wrong, which would explain '
        || if(error_share >= {{ headroom_get_constant('near_total_error_share') }}, 'nearly all', printf('%.0f%%', 100 * error_share))
        || ' of the errors. ' || if(exists (select 1 from {{ row_predictions }}), 'Check', 'Name a key column in headroom_id, and check')
        || ' the rows with the highest label_error_score in row_predictions.' as statement
    from {{ label_noise }}
    where is_substantial
{%- endmacro %}


{# Names the segment whose share of the loss most exceeds its share of the records, and the one whose gain is surest. #}
{% macro headroom_select_segment_statement(segment_scores, primary_metric, phrases) -%}
    select
        'segments' as topic,
        coalesce(
            arg_max(
                'Where ' || condition || ', ' || {{ headroom_format_percent('record_share') }} || ' of the records have '
                || {{ headroom_format_percent('loss_share') }} || ' of the loss.',
                (loss_share - record_share, condition)
            ) filter (where loss_share > {{ headroom_get_constant('min_segment_loss_ratio') }} * record_share),
            'No segment has much more than its share of the loss.'
        ) || coalesce(
            arg_max(
                ' Twice the records would help most where ' || condition || ': by about ' || case metric
                    -- A gain in recall is worded as a count of the whole table's flagged records, which a segment's is not.
                    when 'recall_at_share' then {{ headroom_format_gain("'recall'", 'double_records_gain') }} || ' points'
                    else {{ headroom_format_gain('metric', 'double_records_gain') }} || {{ headroom_format_gain_unit('metric') }}
                end || '.',
                (double_records_gain_low, condition)
            ) filter (where double_records_gain_low > 0 and double_records_gain > {{ headroom_get_constant('slight_gain_factor') }} * worth),
            ''
        ) as statement
    from (
        select
            *,
            {{ headroom_format_short_name('feature') }} || if(is_pooled, ' has a rare value', ' is ' || {{ headroom_format_short_name('value') }})
                as condition
        from {{ segment_scores }}
        where records >= {{ headroom_get_constant('min_records') }}
    ) as segments
    inner join (select metric, worth from {{ primary_metric }}) as worths using (metric)
    cross join {{ phrases }}
    having count(*) > 0
{%- endmacro %}
