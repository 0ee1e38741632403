-- Format 2: adds metric_definitions
-- The metrics that existed before this table. A new metric needs no row here.
select *, null::double as flagged_share, null::integer as unit_decimals
from (
    values
    ('accuracy', 'accuracy', 1, 0, 1, true),
    ('balanced_accuracy', 'balanced accuracy', 1, 0, 1, true),
    ('brier_skill', 'Brier skill', 1, null, 1, false),
    ('roc_auc', 'ROC AUC', 1, 0, 1, false),
    ('average_precision', 'average precision', 1, 0, 1, false),
    ('recall_at_share', 'recall', 1, 0, 1, true),
    ('log_loss', 'log-loss', -1, 0, null, false),
    ('recall', 'recall', 1, 0, 1, true)
) as metrics (metric, label, direction, lowest, highest, is_percent)
