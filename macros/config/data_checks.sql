{# The list of data checks, and their wording. To add one, write its model in models/data_checks, and list and word it here.
   The format macros are SQL on a row of headroom_issue_status: kind, detector, feature, other_feature and details. #}

{# The models of models/data_checks, without their prefix. Messages on the same kind and features are joined in this order. #}
{% macro headroom_list_detectors() %}
    {{ return([
        'sentinels',
        'column_leaks',
        'pair_leaks',
        'comparison_leaks',
        'number_leaks',
        'entity_columns',
        'near_duplicate_clusters',
        'duplicate_records',
        'interpolated_classes',
        'serial_dependence',
    ]) }}
{% endmacro %}


{# The kinds of finding that are urgent until headroom_checked lists them. The decision asks about the first that occurs. #}
{% macro headroom_get_checkable_kinds() %}
    {{ return(['sentinel', 'leak', 'entity', 'duplicates', 'left_out', 'drift', 'predictions']) }}
{% endmacro %}


{# The element of details.scores to quote: that of the column primary_metric, unless that metric is undefined on the split. #}
{% macro headroom_get_split_scores() -%}
    coalesce(list_filter(details.scores, lambda scores: scores['metric'] = primary_metric)[1], details.scores[1])
{%- endmacro %}


{# A finding in one sentence, to follow "Warning: ". The row also needs `reference`, and `split_scores` from the macro above. #}
{% macro headroom_format_issue_warning() -%}
    {%- set name = headroom_format_short_name('feature') -%}
    case kind
        when 'sentinel' then {{ name }} || ' is ' || {{ headroom_format_truncated_list('details.sentinel_values', 3) }} || ' in '
            || {{ headroom_format_count('details.record_count', 'record') }} || ', which may be a code that distorts every score'
        when 'leak' then coalesce(
            'a sum of ' || {{ headroom_format_truncated_list(
                'list_transform(details.term_names, lambda name: ' ~ headroom_format_short_name('name') ~ ')', 3
            ) }},
            {{ name }} || if(other_feature is null, '', ' with ' || {{ headroom_format_short_name('other_feature') }})
        ) || ' gives away the outcome, so every score may be too good'
        when 'entity' then if(feature is null, 'records come in clusters, as those of one customer do', {{ name }} || ' may mark an entity, such as a customer')
        when 'duplicates' then 'records look ' || if(detector = 'interpolated_classes', 'made up by oversampling', 'copied')
            || ', so every score may be too good'
        when 'left_out' then {{ name }} || ' could not be read as a feature, so this answer leaves it out'
        when 'drift' then if(feature is null, 'the row order looks like time', 'the score depends on the period, by ' || {{ name }})
        when 'predictions' then 'your predictions ' || case details.error_type
            when 'too_few' then 'are too few'
            when 'beats_ceiling' then 'beat the ceiling'
            when 'reversed' then 'rank the records backwards'
            when 'confidence' then 'look like confidences, not probabilities of one class'
            when 'scale' then 'look to be on another scale'
        end || ', so the advice leaves them out'
    end || coalesce(
        ': ' || reference || ' gets ' || {{ headroom_format_named_score("split_scores['metric']", "split_scores['random_split_score']") }}
        || if(kind = 'entity', ' on known entities', ' on a random split') || ', but '
        || {{ headroom_format_score("split_scores['metric']", "split_scores['separated_split_score']") }}
        || case when kind = 'entity' then ' on new ones' when feature is null then ' on unseen blocks of rows' else ' on the latest records' end,
        if(kind in ('entity', 'drift'), ', so every score may be too good', '')
    ) || '.'
{%- endmacro %}


{# What the decision asks the user about the first urgent finding. #}
{% macro headroom_format_issue_question() -%}
    case kind
        when 'sentinel' then 'Does ' || {{ headroom_format_truncated_list('details.sentinel_values') }} || ' in '
            || {{ headroom_format_short_name('feature') }} || ' stand for a missing value? If so, blank it.'
        when 'leak' then 'Is ' || case
            when details.term_names is not null then 'each column of that sum'
            when other_feature is not null then 'each of ' || {{ headroom_format_short_name('feature') }} || ' and '
                || {{ headroom_format_short_name('other_feature') }}
            else {{ headroom_format_short_name('feature') }}
        end || ' known before the outcome? If not, list it in headroom_exclude.'
        when 'entity' then 'Is the model for new entities? If so, name '
            || if(feature is null, 'their column', {{ headroom_format_short_name('feature') }}) || ' in headroom_group.'
        when 'duplicates' then 'Are records copied, weighted or made up? If so, give the originals.'
        when 'left_out' then 'Could ' || {{ headroom_format_short_name('feature') }}
            || ' predict the outcome? If so, list it in headroom_text, or turn it into numbers or categories.'
        when 'drift' then if(
            feature is null,
            'Are the rows in time order, and is the model for later ones? If so, {{ headroom_format_row_order_remedy() }}',
            'Is the model for later records? If so, name ' || {{ headroom_format_short_name('feature') }} || ' in headroom_time.'
        )
        when 'predictions'
            then 'Were your predictions made from these columns, by a model that had not seen these records? If not, give such predictions.'
    end
{%- endmacro %}


{# A detector's message in `findings`. A detector with a row per class uses `classes`, the list of the phrases that
   headroom_format_issue_class gives for the rows of the same kind and features. #}
{% macro headroom_format_issue_message() -%}
    case
        when detector = 'sentinels'
            then 'The outcome ' || {{ headroom_format_quoted('feature') }} || ' is ' || array_to_string(details.sentinel_values, ' or ')
            || ' in ' || {{ headroom_format_count('details.record_count', 'record') }} || ', well apart from its other values. '
            || 'Is that a code for a missing value? If so, it distorts every score here: blank it, and those records are left out.'
        when details.term_names is not null
            then 'A weighted sum of '
            || {{ headroom_format_truncated_list('list_transform(details.term_names, lambda name: ' ~ headroom_format_quoted('name') ~ ')', 8) }}
            || ' gives away the outcome. '
            || 'Are they all known at prediction time? If not, every score here is too good: use headroom_exclude.'
        when detector in ('column_leaks', 'pair_leaks', 'comparison_leaks')
            then {{ headroom_format_quoted('feature') }} || coalesce(' together with "' || other_feature || '"', '')
            || ' gives away the outcome ' || {{ headroom_format_truncated_list('classes') }} || '. '
            || case when other_feature is null then 'Is it' else 'Are both' end
            || ' known at prediction time? If not, every score here is too high: use headroom_exclude.'
            || case when details.may_be_entity then ' If it marks a customer, patient or the like, use headroom_group.' else '' end
        when detector = 'number_leaks'
            then coalesce('The ' || details.formula || ' of "' || feature || '" and "' || other_feature || '"', '"' || feature || '"')
            || ' gives away the outcome: it '
            || if(details.operator = 'contains', 'quotes it in most records. ', 'puts nearly any two records in the order of their outcomes. ')
            || case when other_feature is null then 'Is it' else 'Are both' end
            || ' known at prediction time? If not, every score here is too good: use headroom_exclude.'
        when detector = 'entity_columns'
            then {{ headroom_format_quoted('feature') }} || ' looks like it marks an entity, such as a customer or patient: '
            || {{ headroom_format_integer('details.repeated_values') }} || ' of its values repeat in groups that tend to share an outcome. '
            || 'A score from a random split is for entities already seen, not for new ones. '
            || 'For new ones, set headroom_group to the entity column.' || case
                when details.leak_score >= {{ headroom_get_check_constant('min_leak_score') }}
                    then ' If it marks no entity, it gives the outcome away: is it known at prediction time?'
                else ''
            end
        when detector = 'near_duplicate_clusters'
            then 'Records come in clusters of about ' || details.cluster_size || ' near copies that share an outcome, as the rows of '
            || 'one customer or patient do, or copies with noise added. If that is what they are, every score here is for entities '
            || 'already seen, not for new ones. For new ones, add the entity column and name it in headroom_group.'
        when detector = 'duplicate_records'
            then 'Records look copied: ' || {{ headroom_format_integer('details.repeated_records') }}
            || ' repeat another on every feature and share its outcome more often than chance explains. '
            || 'A score from a random split then flatters, so the ceiling counts each set of copies as one. '
            || if(details.has_weights, 'Survey weights in headroom_count do this: it is for records that were each observed. ', '')
            || 'Remove the copies, or name their entity in headroom_group.'
        when detector = 'interpolated_classes'
            then 'Records of ' || {{ headroom_format_truncated_list('classes') }}
            || ' look made up: many lie on straight lines between others of their class, as after oversampling with SMOTE. '
            || 'Every score here is then too high for real records. Use the table from before the oversampling.'
        when detector = 'serial_dependence'
            then '{{ headroom_format_row_order_evidence() }} A random split then tests a model on near copies of the records '
            || 'that it learned from, so every score here may be too good. For later records, {{ headroom_format_row_order_remedy() }}'
    end
{%- endmacro %}


{# The phrases that the row-order finding has with and without measured scores. They go inside SQL literals. #}
{% macro headroom_format_row_order_evidence() -%}
    The row order looks like time: adjacent rows are alike in both their outcome and their features.
{%- endmacro %}


{% macro headroom_format_row_order_remedy() -%}
    name a time column in headroom_time, or add the row number as one.
{%- endmacro %}


{# A class, with the condition under which it leaks, if there is one. #}
{% macro headroom_format_issue_class() -%}
    {{ headroom_format_quoted('details.outcome') }} || coalesce(
        ' (through their ' || details.formula || ')',
        case details.operator when 'contains' then ' (when it contains ' || coalesce('"' || details.value || '"', 'a certain word') || ')' end,
        ' (when it is ' || case details.operator when 'exactly' then '' else details.operator || ' ' end
        || {{ headroom_format_quoted('details.value') }} || ')',
        ''
    )
{%- endmacro %}
