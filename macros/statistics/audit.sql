{# The fraction of the gain from `baseline` to `best_score` that a model has attained, if it is `shortfall` below `best_score`.
   Null if `best_score` is no better than the baseline. #}
{% macro headroom_compute_completeness(shortfall, best_score) -%}
    case
        when direction * ({{ best_score }} - baseline) > 1e-9 then least(1, greatest(0, 1 - ({{ shortfall }}) / abs({{ best_score }} - baseline)))
    end
{%- endmacro %}


{# A segment's statistics from the sums of its bins. `z` tests whether the model's loss exceeds the reference model's by more
   here than overall. `fingerprint` identifies the set of records. It hashes twice, because a list's hash is the XOR of its
   elements' hashes, which would give every segment of a full grid the same fingerprint. #}
{% macro headroom_aggregate_segment() -%}
    sum(records) as record_count,
    sum(model_loss) / record_count as mean_loss,
    sum(excess_loss) / record_count as mean_excess_loss,
    bit_xor(hash(hash(bins))) as fingerprint,
    (mean_excess_loss - overall_excess_loss) * record_count / sqrt(design_effect * sum(variance) + 1) as z
{%- endmacro %}


{# Whether the user's predictions are class labels, without probabilities or numbers. #}
{% macro headroom_has_only_labels(prediction_counts) -%}
    (select count(*) > 0 and count(y_pred) = 0 from {{ prediction_counts }})
{%- endmacro %}
