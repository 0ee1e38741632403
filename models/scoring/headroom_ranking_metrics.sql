with metrics as (
    select * from {{ ref('headroom_metrics') }}
),

flag_predictions as materialized (
    select fit_id, batch, y_pred, sample_weight, perturbation, y_true from {{ ref('headroom_class_predictions') }}
    where class_id = (select outcome_id from {{ ref('headroom_outcomes') }} where is_flag)
),

-- Positives are the records of the flagged class. A tie group is the records with one predicted probability.
tie_groups as materialized (
    select fit_id, y_pred, sum(sample_weight * y_true) as positives, sum(sample_weight * (1 - y_true)) as negatives
    from flag_predictions
    group by fit_id, y_pred
),

fit_totals as (
    select fit_id, sum(positives) as total_positives, sum(negatives) as total_negatives from tie_groups
    group by fit_id
),

exact_curves as materialized (
    select *, sum(positives) over by_rank as true_positives, sum(negatives) over by_rank as false_positives
    from tie_groups
    window by_rank as (partition by fit_id order by y_pred desc rows unbounded preceding)
),

-- A standard error needs only a coarse ranking. So for the replicates, tie groups are merged into bins that each hold a
-- small fraction of the positives and of the negatives.
tie_bins as materialized (
    select
        fit_id,
        y_pred,
        positives,
        negatives,
        floor({{ headroom_get_constant('ranking_bin_count') }} * (
            {{ headroom_compute_ratio('true_positives', 'total_positives') }} + {{ headroom_compute_ratio('false_positives', 'total_negatives') }}
        )::float / 2) as bin
    from exact_curves
    inner join fit_totals using (fit_id)
    where fit_id in (select fit_id from {{ ref('headroom_fits') }} where split not in ('oracle', 'simulated'))
),

bin_perturbations as (
    select fit_id, batch, bin, sum(perturbation * y_true) as positive_change, sum(perturbation * (1 - y_true)) as negative_change
    from flag_predictions
    inner join tie_bins using (fit_id, y_pred)
    group by fit_id, batch, bin
),

-- One curve for each batch, and one unperturbed curve to measure their changes from.
binned_curves as (
    select
        fit_id,
        is_replicate,
        batch,
        bin_positives + {{ headroom_get_perturbation_size() }} * coalesce(positive_change, 0) as positives,
        bin_negatives + {{ headroom_get_perturbation_size() }} * coalesce(negative_change, 0) as negatives,
        sum(positives) over by_bin as true_positives,
        sum(negatives) over by_bin as false_positives,
        total_positives + {{ headroom_get_perturbation_size() }} * total_positive_change as total_positives,
        total_negatives + {{ headroom_get_perturbation_size() }} * total_negative_change as total_negatives
    from (select fit_id, bin, sum(positives) as bin_positives, sum(negatives) as bin_negatives from tie_bins group by fit_id, bin) as bins
    inner join (
        select
            fit_id, true as is_replicate, batch,
            sum(positive_change) as total_positive_change, sum(negative_change) as total_negative_change
        from bin_perturbations
        group by fit_id, batch
        union all
        select fit_id, false, null, 0, 0 from fit_totals
    ) as replicates using (fit_id)
    inner join fit_totals using (fit_id)
    left join bin_perturbations using (fit_id, batch, bin)
    window by_bin as (partition by fit_id, batch order by bin rows unbounded preceding)
),

curve_points as materialized (
    select
        fit_id, is_exact, is_replicate, batch, positives, negatives, total_positives, total_negatives,
        positives + negatives as tied_records,
        true_positives - positives as positives_above,
        true_positives + false_positives - tied_records as records_above,
        total_positives + total_negatives as total_records
    from (
        select *, true as is_exact, false as is_replicate from exact_curves inner join fit_totals using (fit_id)
        union all by name
        select *, false as is_exact from binned_curves
    ) as curves
    where total_positives > 0 and total_negatives > 0
),

-- The formulas. Each column after the keys is a metric, with the name that it has in headroom_metrics.
-- Tied records get the mean score over all their orders, so no model gains by breaking ties at random. scikit-learn
-- instead gives them all the precision at the end of the tie, which is tied_average_precision.
area_formulas as (
    select
        fit_id,
        is_exact,
        is_replicate,
        batch,
        sum(negatives * (positives_above + positives / 2) / total_positives / total_negatives) as roc_auc,
        sum(positives / total_positives * (positives_above + positives) / (records_above + tied_records)) as tied_average_precision,
        sum(positives / total_positives * case
            when tied_records <= 1 or records_above = 0 then (positives_above + positives) / (records_above + tied_records)
            else (positives + (positives_above - positives * records_above / tied_records) * ln(1 + tied_records / records_above))
                / tied_records
        end) as average_precision
    from curve_points
    group by fit_id, is_exact, is_replicate, batch
),

-- Where the flagged share ends inside a tie group, a random part of the group is flagged.
recalls as (
    select
        fit_id,
        is_exact,
        is_replicate,
        batch,
        metric,
        max((positives_above + positives * least(1, (flagged_share * total_records - records_above) / tied_records)) / total_positives)
            as value
    from curve_points
    inner join (
        select fit_id, metric, flagged_share from {{ ref('headroom_fits') }}
        cross join metrics
        where flagged_share is not null and (is_public or is_reference or is_fold_reference or split in ('oracle', 'simulated'))
    ) as fit_shares using (fit_id)
    where
        flagged_share * total_records > records_above
        and flagged_share * total_records <= records_above + tied_records + 1e-9 * total_records
        -- For speed: the private shares are whole thousandths, so only a group that crosses one, or the user's share, matters.
        and (
            floor(1000 * records_above / total_records - 1e-6) < floor(1000 * (records_above + tied_records) / total_records + 1e-6)
            or {{ tojson(headroom_get_setting('flag_share')) }}::double * total_records
            between records_above and records_above + tied_records
        )
    group by fit_id, is_exact, is_replicate, batch, metric
),

formula_values as (
    select * from area_formulas
    unpivot (value for metric in (columns(* exclude (fit_id, is_exact, is_replicate, batch))))
    union all by name
    select * from recalls
)

select
    fit_id,
    metric,
    any_value(value) filter (where is_exact) as estimate,
    {{ headroom_aggregate_jackknife_deltas('any_value(value) filter (where not is_exact and not is_replicate)') }} as jackknife_deltas
from formula_values
group by fit_id, metric
