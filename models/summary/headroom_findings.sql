with issues as (
    select * from {{ ref('headroom_issue_status') }}
),

notes as (
    select * from {{ ref('headroom_notes') }}
),

score_formats as (
    select metric, unit_decimals as amount_decimals from {{ ref('headroom_metric_definitions') }}
),

audit_scores as (
    select metric, position, score, optimistic_bound, beats_ceiling, amount_decimals
    from {{ ref('headroom_model_audit') }}
    inner join {{ ref('headroom_ceiling_intervals') }} using (metric)
    inner join score_formats using (metric)
),

detections as (
    select
        *,
        list_position({{ headroom_quote_array(headroom_list_detectors()) }}, detector) as detector_index,
        list({{ headroom_format_issue_class() }} order by details.outcome_id) filter (where details.outcome_id is not null)
            over (partition by kind, feature, other_feature) as classes
    from issues
    where detector_index is not null
),

-- The detections of one kind on the same features are one finding.
data_check_findings as (
    select kind, feature, other_feature, string_agg(message, ' ' order by detector_index) as message
    from (
        select kind, feature, other_feature, {{ headroom_format_issue_message() }} as message, min(detector_index) as detector_index
        from detections
        group by all
    )
    group by kind, feature, other_feature
),

split_scores as (
    select
        kind,
        feature,
        is_optimistic,
        {{ headroom_format_quoted('feature') }} as quoted_feature,
        {{ headroom_format_named_score('metric', 'random_split_score') }} as random_score,
        {{ headroom_format_score('metric', 'separated_split_score') }}
        || case when is_no_better_than_baseline then ', which is no better than chance' else '' end as separated_score
    from (
        select kind, feature, details.is_optimistic, details.is_no_better_than_baseline, unnest({{ headroom_get_split_scores() }})
        from issues
        cross join (select metric as primary_metric from {{ ref('headroom_primary_metric') }}) as primary_metrics
    )
    inner join score_formats using (metric)
),

split_findings as (
    select
        kind,
        feature,
        case
            when feature is null
                then '{{ headroom_format_row_order_evidence() }} On random folds' || if(
                    exists (select 1 from {{ ref('headroom_fits') }} where split = 'leading_folds'),
                    ' of the first ' || {{ headroom_format_count(headroom_get_budget('ordered_rows') | int, 'row') }},
                    ''
                ) || ' the reference model gets ' || random_score
                || if(is_optimistic, ', but on unseen blocks of rows only ', ', and on unseen blocks of rows ')
                || separated_score || '. For later records, {{ headroom_format_row_order_remedy() }}'
            when kind = 'drift'
                then 'On records from the same periods the reference model gets ' || random_score || ', but on the latest records by '
                || quoted_feature || ' only ' || separated_score || '. The first is for filling in among these records, '
                || 'and the second for predicting later ones. For later ones, name ' || quoted_feature || ' in headroom_time.'
            when is_optimistic
                then quoted_feature || ' looks like it marks an entity, such as a customer or patient. On more records of the same '
                || 'entities the reference model gets ' || random_score || ', but on new entities only ' || separated_score
                || '. For new ones, name ' || quoted_feature || ' in headroom_group.'
            else
                quoted_feature || ' looks like it marks an entity, such as a customer or patient, but that changes little: '
                || 'the reference model gets ' || random_score || ' on more records of the same entities, and ' || separated_score
                || ' on new ones.'
        end as message
    from split_scores
),

audit_phrases as (
    select
        string_agg(named_score || ' against ' || {{ headroom_format_score('metric', 'optimistic_bound') }}, ' and ' order by position)
        filter (where beats_ceiling and metric in ('accuracy', 'brier_skill', 'roc_auc', 'r_squared')) as scores_above_ceiling,
        any_value(named_score) filter (where metric = 'roc_auc') as roc_auc_score
    from (select *, {{ headroom_format_named_score('metric', 'score') }} as named_score from audit_scores)
),

prediction_findings as (
    select
        kind,
        case details.error_type
            when 'too_few'
                then 'Under {{ headroom_get_constant("min_records") }} '
                || (select if(evaluation = 'random_folds', '', 'of the evaluation ') from {{ ref('headroom_evaluation') }})
                || 'records have a prediction, too few to judge your model by.'
            when 'beats_ceiling'
                then 'Your predictions beat the ceiling' || coalesce(', with ' || scores_above_ceiling, '')
                || if(
                    is_urgent,
                    '. They were probably made in-sample (by a model trained on these records) or from other columns. '
                    || 'If not, your model has found a pattern that the reference model missed.',
                    '. You have checked them, but they pass what hindsight gets on these columns, so they must use other information.'
                )
            when 'reversed'
                then 'Your probabilities rank the records backwards, with ' || roc_auc_score
                || '. They probably belong to the other class: check the class that headroom_predictions names.'
            when 'confidence'
                then 'Your probabilities for one class are never under a half, and do worse than the class shares. '
                || 'They are probably the model''s confidence in its own answer' || if(details.is_reversed, ', or the other class''s', '')
                || ': give headroom_predictions the probability of the class that it names.'
            when 'scale'
                then 'Your predictions are far from the outcome in their mean or their spread. '
                || 'They are probably on another scale, such as logarithms or thousands: give them in the outcome''s own units.'
        end || ' The advice leaves your predictions out.' as message
    from issues
    cross join audit_phrases
    where detector = 'prediction_errors'
),

findings as (
    select * from data_check_findings
    union all by name
    select * from split_findings
    union all by name
    select * from prediction_findings
    union all by name
    select * from notes
),

urgent_issues as (
    select distinct kind, feature, other_feature, is_urgent from issues
    where is_urgent
)

select
    findings.kind,
    findings.feature,
    findings.message || case
        when urgent_issues.is_urgent
            then ' If all is well, list ' || {{ headroom_format_quoted('coalesce(findings.feature, findings.kind)') }}
            || ' in headroom_checked.'
        else ''
    end as message,
    urgent_issues.is_urgent is true as is_urgent,
    findings.other_feature
from findings
left join urgent_issues
    on (findings.kind, findings.feature, findings.other_feature)
    is not distinct from (urgent_issues.kind, urgent_issues.feature, urgent_issues.other_feature)
order by urgent_issues.is_urgent desc nulls last, findings.kind = 'sampled', findings.kind asc, findings.feature asc, findings.message asc
