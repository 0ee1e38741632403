{#- The topics in reading order. Those of the first list bear on the decision, and the others are evidence. #}
{%- set decision_topics = [
    'warning', 'decision', 'left_out', 'score', 'threshold', 'collapse', 'random_folds', 'option', 'interactions', 'limit', 'target',
    'change', 'label_noise', 'segments', 'heavy_tails', 'error', 'cost', 'savings', 'related', 'text', 'test_predictions', 'audit',
    'findings',
] %}
{%- set evidence_topics = [
    'flagging', 'shift', 'ceiling', 'table', 'hindsight', 'lookup', 'features', 'neighbours', 'time', 'estimators',
    'learning curve', 'shuffles',
] %}
{#- The statements that may be printed, by priority: [topic, its last rank]. They are taken in this order until the next would
    exceed max_summary_words. The first four always fit, since headroom_format_short_name limits the names in them. #}
{%- set max_warnings = headroom_get_counting_constant('max_warnings') %}
{%- set print_priorities = [
    ['decision', 1], ['warning', 1], ['score', 1], ['limit', 1], ['option', 1], ['warning', max_warnings], ['left_out', 1],
    ['option', 3], ['target', 1], ['collapse', 1], ['interactions', 1], ['label_noise', 1], ['threshold', 1], ['segments', 1],
    ['option', none], ['target', none], ['change', 1], ['test_predictions', 1], ['heavy_tails', 1], ['random_folds', 1], ['findings', 1],
] %}

with findings as (
    select * from {{ ref('headroom_findings') }}
),

print_priorities as (
    select * from (values
        {%- for topic, max_rank in print_priorities %}
        ({{ loop.index }}, '{{ topic }}', {{ tojson(max_rank) }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as priorities (priority, topic, max_rank)
),

finding_statements as (
    select kind as topic, message as statement from findings
    cross join {{ ref('headroom_phrases') }}
    where kind = 'heavy_tails' and not {{ headroom_has_metric_trait('has_own_fits', 'primary_metric') }}
    union all
    select
        'findings',
        'The findings table has ' || {{ headroom_format_count('count(*)', 'note') }} || ' on this input: '
        || string_agg(distinct replace(kind, '_', ' '), ', ' order by replace(kind, '_', ' ')) || '.'
    from findings
    where not is_urgent
    having count(*) > 0
),

-- `rank` orders the statements of one topic.
statements as (
    select topic, coalesce(rank, 1) as rank, statement
    from (
        select * from {{ ref('headroom_answer_statements') }}
        union all by name
        select * from {{ ref('headroom_score_statements') }}
        union all by name
        select * from {{ ref('headroom_data_statements') }}
        union all by name
        select * from finding_statements
    ) as all_statements
    where statement is not null
),

prioritized_statements as (
    select topic, rank, statement, min(priority) filter (where rank <= coalesce(max_rank, rank)) as priority
    from statements
    left join print_priorities using (topic)
    group by topic, rank, statement
)

select
    topic,
    -- Evidence that quotes a score from a random split repeats an urgent warning about that split.
    statement || case
        when
            topic in ('lookup', 'estimators', 'learning curve')
            and exists (select 1 from findings where kind in ('entity', 'duplicates') and is_urgent)
            then ' Repeated entities or copies can be on both sides of such a test, so it may not hold for new ones.'
        else ''
    end as statement,
    row_number() over (order by list_position({{ headroom_quote_array(decision_topics + evidence_topics) }}, topic), rank) as position,
    case
        when
            priority is not null
            and sum(len({{ headroom_split_at_spaces('prioritized_statements.statement') }})) over (order by priority, rank)
            <= {{ headroom_get_counting_constant('max_summary_words') }}
            then 'answer'
        when list_contains({{ headroom_quote_array(decision_topics) }}, topic) then 'detail'
        else 'evidence'
    end as section
from prioritized_statements
order by 3
