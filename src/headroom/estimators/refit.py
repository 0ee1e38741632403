"""Repeat the reference model's fits with the patterns of the residual scan as features."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from headroom.estimators.dataset_loader import DatasetLoader
from headroom.estimators.fit_plan import FitPlan, build_tasks, run_fold_tasks
from headroom.estimators.fold_task import FoldTask
from headroom.estimators.patterns import Pattern, derive_pattern_columns, load_key_values
from headroom.estimators.unlabelled_rows import append_unlabelled_rows
from headroom.model_settings import Settings

# Patterns can distract a learner from a deeper rule. A refit is discarded only if it raises the
# squared error by more than this ratio, so that choosing on scored records cannot flatter a score.
MAX_REFIT_LOSS_RATIO = 1.05


def refit_with_patterns(
    session: DuckDBPyConnection,
    plan: FitPlan,
    loader: DatasetLoader,
    settings: Settings,
    patterns: DuckDBPyRelation,
    initial_predictions: DuckDBPyRelation,
) -> DuckDBPyRelation:
    """Return `initial_predictions`, with those of each fold that has `patterns` replaced.

    The fit of the `scan` split serves only to find patterns, so it is dropped.
    """
    scan_fits = plan.fits.filter("split = 'scan'").set_alias("scan_fits")
    initial_predictions = initial_predictions.join(scan_fits, "fit_id", "anti")
    fit_ids = patterns.select("unnest(fit_ids) as fit_id").set_alias("refits")
    if not len(fit_ids):
        return initial_predictions
    plan = replace(plan, fits=plan.fits.join(fit_ids, "fit_id", "semi"))
    tasks = list(_build_refit_tasks(plan, loader, settings, patterns))
    refits = run_fold_tasks(session, plan, loader, settings, tasks, "Refitting with patterns")
    replaced = refits.select("fit_id, fold_index").distinct().set_alias("replaced")
    refitted = initial_predictions.join(replaced, "fit_id, fold_index", "anti").union(refits)
    fold_fit = plan.fits.filter("is_fold_reference").set_alias("fold_fit")
    initial_loss, refitted_loss = (
        sum_squared_errors(predictions.join(fold_fit, "fit_id", "semi"), loader.sample)
        for predictions in (initial_predictions, refitted)
    )
    if refitted_loss <= MAX_REFIT_LOSS_RATIO * initial_loss:
        return refitted
    # A forward fit has no pattern of the folds, so it stays independent of their outcomes.
    discarded = patterns.filter("split = 'folds'").select("unnest(fit_ids) as fit_id")
    discarded = discarded.set_alias("discarded")
    restored = initial_predictions.join(discarded, "fit_id", "semi")
    return refitted.join(discarded, "fit_id", "anti").union(restored)


def sum_squared_errors(predictions: DuckDBPyRelation, sample: DuckDBPyRelation) -> float:
    """Return the weighted squared error of `predictions`, summed over the classes."""
    error = "coalesce(outcome_number, (class_id = outcome_id)::integer) - prediction"
    errors = f"list_transform(y_pred, lambda prediction, class_id: ({error}) ** 2)"
    rows = predictions.set_alias("predictions").join(sample.set_alias("sample"), "row_id")
    [(total,)] = rows.aggregate(f"sum(records * weight * list_sum({errors}))").fetchall()
    return float(total or 0)


def _build_refit_tasks(
    plan: FitPlan, loader: DatasetLoader, settings: Settings, patterns: DuckDBPyRelation
) -> Iterator[FoldTask]:
    """Yield each of the plan's tasks that has a pattern, with the patterns' columns added."""
    fields = "fit_ids, excluded_fold, column_ids, formula, bin_count"
    rows = patterns.order("column_ids, split = 'folds'").select(fields).fetchall()
    # The unlabelled rows come last, so the other tasks use a prefix of the same values.
    load_keys = cache(partial(load_key_values, append_unlabelled_rows(loader, plan.test_rows)))
    for task in build_tasks(plan, loader, settings):
        task_patterns = dict.fromkeys(
            Pattern(tuple(column_ids), formula, bin_count)
            for fit_ids, excluded_fold, column_ids, formula, bin_count in rows
            if task.fits[0].fit_id in fit_ids and excluded_fold in (None, task.fold_index)
        )
        added = [
            column
            for pattern in task_patterns
            for column in derive_pattern_columns(
                load_keys(pattern),
                pattern.bin_count,
                task.sample.cell_indices,
                task.train_row_ids - 1,
            )
        ]
        if added:
            features = replace(task.features, columns=task.features.columns + added)
            yield replace(task, features=features)
