{{ config(materialized='headroom_view') }}
{% set evaluation, segments = ref('headroom_evaluation'), ref('headroom_segments') %}
{% set sample_keys = headroom_list_sample_keys() %}
{% set keyed_rows = headroom_add_sample_keys(
    ref('headroom_encoded_rows'), evaluation, ref('headroom_sampled_cells'), ref('headroom_counts'), ref('headroom_duplicate_stats')
) %}

with fits as (
    select * from {{ ref('headroom_fits') }}
),

audit_rows as (
    select * from {{ ref('headroom_audit_rows') }}
),

sample as not materialized (
    select * from {{ ref('headroom_sample') }}
),

{% if headroom_has_segments() -%}
key_counts as (
    select {{ sample_keys | join(', ') }}, segment_codes, sum(records) / sum(sum(records)) over same_keys as key_fraction
    from ({{ keyed_rows }}) as keyed_rows
    where is_evaluation and vector_id is not null
    group by {{ sample_keys | join(', ') }}, segment_codes
    window same_keys as (partition by {{ sample_keys | join(', ') }})
),

-- A column that is no feature can divide the records of a sample row among segments. They share its weight in proportion.
segment_rows as (
    select segment_id, row_id, sum(key_fraction) as segment_fraction
    from ({{ headroom_add_segment_ids('key_counts', segments) }}) as segment_counts
    inner join sample on {{ headroom_match_keys('segment_counts', 'sample', sample_keys) }}
    group by segment_id, row_id
),

{% endif -%}
trained_predictions as not materialized (
    select fit_id, row_id, y_pred, loss_predictions from {{ ref('headroom_fit_predictions') }}
    {%- if headroom_get_setting('time') is not none %}
    -- In the evaluation period, a period's reference model is the one that sets the achieved score.
    anti join (
        select fit_id, row_id from fits inner join sample using (period)
        where learner = 'reference' and is_evaluation and (select start_code is not null from {{ evaluation }})
    ) as replaced_rows using (fit_id, row_id)
    union all
    select fits.fit_id, row_id, y_pred, loss_predictions
    from {{ ref('headroom_fit_predictions') }} as predictions
    inner join sample using (row_id)
    inner join fits on sample.period = fits.period and learner = 'reference'
    where predictions.fit_id = (select fit_id from fits where is_reference) and (select start_code is not null from {{ evaluation }})
    {%- endif %}
)

select fit_id, batch, records * weight as sample_weight, perturbation, outcome_id, outcome_number, y_pred, loss_predictions
from trained_predictions
inner join sample using (row_id)
union all
select fit_id, batch, sample_weight, perturbation, outcome_id, outcome_number, y_pred, loss_predictions
from audit_rows
inner join fits on audit_rows.learner = fits.learner and fits.split = 'audited'
where is_audited
union all
select fit_id, batch, sample_weight, perturbation, outcome_id, outcome_number, y_pred, loss_predictions
from audit_rows
inner join fits on audit_rows.learner = fits.learner and fits.split = 'audited_periods' and audit_rows.period = fits.period
{%- if headroom_has_segments() %}
union all
-- Records are drawn independently, so a fraction of them has the root of that fraction of the perturbation, unless they are drawn whole.
select
    fits.fit_id, batch, records * weight * segment_fraction,
    perturbation * if(cluster_id is null and weight = 1, sqrt(segment_fraction), segment_fraction),
    outcome_id, outcome_number, y_pred, loss_predictions
from segment_rows
inner join fits using (segment_id)
inner join {{ ref('headroom_fit_predictions') }} as predictions
    on fits.source_fit_id = predictions.fit_id and segment_rows.row_id = predictions.row_id
inner join sample on segment_rows.row_id = sample.row_id
union all
select fit_id, batch, sample_weight, perturbation, outcome_id, outcome_number, y_pred, loss_predictions
from ({{ headroom_add_segment_ids('audit_rows', segments) }}) as segment_audit_rows
inner join fits using (segment_id, learner)
where is_audited and learner = 'own'
{%- endif %}
union all
-- A simulated model has no observed outcomes: each class occurs with its predicted probability.
select fit_id, null, 1, 0, null, null, y_pred, null from {{ ref('headroom_simulated_predictions') }}
