{# Held-out information, in bits, for each value of `keys`: how much lower the log-loss of the cells' class shares is than that
   of the overall shares. `counts` has the columns outcome_id, training_records and scored_records, in rows by cell and outcome
   and rows by cell with a null outcome_id. `classes` has the same columns by class. The query ends in its GROUP BY. #}
{% macro headroom_compute_information(counts, keys, classes) -%}
    {%- set prior_records = headroom_get_counting_constant('prior_records') -%}
    -- A cell of t training records, t_k of class k, predicts (t_k + a p_k) / (t + a), where p_k is the class's training share and
    -- a = {{ prior_records }}. Its gain over p_k is log(1 + t_k / (a p_k)) - log(1 + t / a): one term from the class's row and one
    -- from the cell's total, so they need no join. Equal terms cancel before the sum, so that no signal gives exactly 0.
    select
        {{ keys }},
        {{ headroom_sum_deterministic('weight * log2(1 + scaled_count / ' ~ prior_records ~ ')') }} / nullif(min(all_scored), 0) as bits
    from (
        select
            {{ keys }},
            coalesce(training_records * all_training / nullif(class_training, 0), training_records) as scaled_count,
            sum(case when outcome_id is null then -scored_records else scored_records end) as weight
        from {{ counts }}
        left join (
            select outcome_id, training_records as class_training, sum(training_records) over ()::double as all_training
            from {{ classes }}
        ) using (outcome_id)
        group by all
    )
    cross join (select sum(scored_records) as all_scored from {{ classes }})
    group by {{ keys }}
{%- endmacro %}


{# The held-out log-loss of the training class shares: an aggregate over headroom_class_splits. #}
{% macro headroom_compute_baseline_bits() -%}
    ({{ headroom_sum_deterministic('-scored_records * log2(nullif(training_share, 0))') }}
        / nullif(sum(scored_records), 0))
{%- endmacro %}


{# The lowest error rate e that Fano's inequality, H(e) + e log2(M - 1) >= `bits`, allows for M = `class_count`. #}
{% macro headroom_compute_fano_floor(bits, class_count) -%}
    case when {{ bits }} is not null then list_reduce(
        -- Bisection from below on [0, 1 - 1/M]: add each halved step if H(e) + e log2(M - 1) stays within the entropy.
        list_transform(range(1, 51), lambda halving_count: (1 - 1 / {{ class_count }}) / pow(2, halving_count)),
        lambda e, step: case
            when (e + step) * log2({{ class_count }} - 1)
                - {{ headroom_compute_plogp('e + step') }}
                - {{ headroom_compute_plogp('1 - (e + step)') }} <= {{ bits }}
                then e + step
            else e
        end,
        0::double
    ) end
{%- endmacro %}
