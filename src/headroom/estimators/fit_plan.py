"""Run the fits that the SQL models plan, and collect their predictions in one relation."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from headroom.estimators.custom_source import report_crash
from headroom.estimators.dataset_loader import DatasetLoader
from headroom.estimators.fold_task import KEY_COLUMNS, FoldResult, FoldTask
from headroom.estimators.forward import ForwardPlan
from headroom.estimators.learning_curve import Fit
from headroom.estimators.losses import LOSS_NAMES, LossPlan
from headroom.estimators.process_pool import acquire_process_pool
from headroom.estimators.retraining import RetrainingStage
from headroom.estimators.sample import Sample
from headroom.estimators.unlabelled_rows import append_unlabelled_rows
from headroom.model_settings import Settings
from headroom.runtime.progress import wait_for_futures

# After a larger sample the pool shuts down, since each worker would retain hundreds of megabytes.
MAX_ROWS_FOR_POOL_REUSE = 50_000


@dataclass(frozen=True)
class FitPlan:
    """The dbt models that say what to fit."""

    fits: DuckDBPyRelation
    splits: DuckDBPyRelation
    test_rows: DuckDBPyRelation
    class_count: int
    loss_plan: LossPlan = field(default_factory=LossPlan)

    @property
    def has_learners(self) -> bool:
        """Whether any fit needs a learning library. If not, every fit is a baseline."""
        return len(self.fits.filter("len(ensemble_learners) > 0")) > 0


def run_fits(
    session: DuckDBPyConnection, plan: FitPlan, loader: DatasetLoader, settings: Settings
) -> DuckDBPyRelation:
    """Return one row per fit and test row: `KEY_COLUMNS`, `y_pred` and `loss_predictions`."""
    tasks = build_tasks(plan, loader, settings)
    return run_fold_tasks(session, plan, loader, settings, tasks, "Fitting models")


def build_tasks(plan: FitPlan, loader: DatasetLoader, settings: Settings) -> list[FoldTask]:
    return [
        *_build_unlabelled_tasks(plan, loader, settings),
        *_build_tasks(plan, loader, settings),
    ]


def run_fold_tasks(
    session: DuckDBPyConnection,
    plan: FitPlan,
    loader: DatasetLoader,
    settings: Settings,
    tasks: list[FoldTask],
    progress_label: str,
) -> DuckDBPyRelation:
    """Return the predictions of `tasks`, as `run_fits` does."""
    if plan.has_learners:
        # A user's module may change before the next build, so no worker keeps it loaded.
        custom_names = list(settings.custom_estimators)
        keep_alive = len(loader.sample) <= MAX_ROWS_FOR_POOL_REUSE and not custom_names
        with (
            report_crash(custom_names),
            acquire_process_pool(settings.thread_count, keep_alive) as pool,
        ):
            results = wait_for_futures(progress_label, [pool.submit(task.run) for task in tasks])
    else:
        results = [task.run() for task in tasks]
    loss_names = plan.loss_plan.names
    empty = FoldResult(
        np.empty((0, len(KEY_COLUMNS)), int),
        np.empty((0, plan.class_count), np.float32),
        np.empty((0, len(loss_names))),
    )
    keys, predictions, loss_predictions = map(
        np.concatenate, zip(empty, *chain(*results), strict=True)
    )
    frames = [
        pd.DataFrame(keys, columns=KEY_COLUMNS),
        pd.DataFrame(predictions).add_prefix("class_"),
        pd.DataFrame(loss_predictions, columns=list(loss_names)),
    ]
    fields = [f"{name}: {name if name in loss_names else 'null'}::double" for name in LOSS_NAMES]
    columns = ["[*columns('^class_')] y_pred", f"{{{', '.join(fields)}}} loss_predictions"]
    return session.from_df(pd.concat(frames, axis=1)).select(", ".join([*KEY_COLUMNS, *columns]))


def _build_unlabelled_tasks(
    plan: FitPlan, loader: DatasetLoader, settings: Settings
) -> Iterator[FoldTask]:
    """Yield the task that trains on the whole sample and predicts `plan.test_rows`, if any."""
    fits = plan.fits.filter("split = 'unlabelled'").select("fit_id, learner, ensemble_learners")
    for fit_id, learner, ensemble_learners in fits.fetchall():
        dataset = append_unlabelled_rows(loader, plan.test_rows).load_dataset(plan.has_learners)
        row_ids = np.arange(len(dataset.sample)) + 1
        train_row_ids, test_row_ids = np.split(row_ids, [len(loader.sample)])
        yield FoldTask(
            fold_index=0,
            sample=dataset.sample,
            features=dataset.features,
            train_row_ids=train_row_ids,
            test_row_ids=test_row_ids,
            class_count=plan.class_count,
            fits=[Fit(fit_id, learner, halving_count=0)],
            ensemble_learners=ensemble_learners,
            forward_plan=ForwardPlan(training_fraction=1, has_entities=settings.has_group),
            rng=settings.create_rng(crc32(b"unlabelled")),
            loss_plan=plan.loss_plan,
        )


def _build_tasks(plan: FitPlan, loader: DatasetLoader, settings: Settings) -> Iterator[FoldTask]:
    """Yield one task per fold and feature set, starting with the slowest: the learning curves."""
    base_dataset = loader.load_dataset(should_encode=plan.has_learners)
    fit_groups = (
        plan.fits.filter("split_id is not null")
        .aggregate(
            "split, split_id, candidate_indices, candidate_column_ids,"
            " any_value(ensemble_learners),"
            " list((fold_count, fit_id, learner, halving_count) order by fold_count, fit_id)"
        )
        .order("split <> 'forward', split <> 'folds', split_id, candidate_indices")
        .fetchall()
    )
    for split, split_id, candidate_indices, column_ids, ensemble_learners, fit_rows in fit_groups:
        dataset = base_dataset
        if candidate_indices:
            dataset = loader.add_candidates(dataset, candidate_indices, column_ids)
        elif split == "folds" and settings.has_held_out:
            dataset = loader.add_mark(dataset)
        folds = plan.splits.filter(f"split_id = {split_id}").order("fold_index").df()
        for fold in folds.to_dict("records"):
            stages = (
                _load_retraining_stages(plan, dataset.sample, fold) if split == "forward" else []
            )
            forward_plan = ForwardPlan(fold["training_fraction"], settings.has_group, stages)
            yield FoldTask(
                fold_index=fold["fold_index"],
                sample=dataset.sample,
                features=dataset.features,
                train_row_ids=fold["train_row_ids"],
                test_row_ids=fold["test_row_ids"],
                class_count=plan.class_count,
                fits=[
                    Fit(*fit_fields)
                    for fold_count, *fit_fields in fit_rows
                    if fold["fold_index"] < fold_count
                ],
                ensemble_learners=ensemble_learners or [],
                forward_plan=forward_plan if fold["is_forward"] else None,
                # The key omits the feature set: common random numbers reduce the variance of the
                # difference between fits with and without the candidate columns.
                rng=settings.create_rng(crc32(split.encode()), 0, fold["fold_index"]),
                loss_plan=plan.loss_plan,
            )


def _load_retraining_stages(
    plan: FitPlan, sample: Sample, forward_fold: dict[Hashable, Any]
) -> list[RetrainingStage]:
    """Return the `retraining` splits that continue `forward_fold`, in time order."""
    splits = plan.splits.filter(
        f"split = 'retraining' and fold_index = {forward_fold['fold_index']}"
    )
    stages, previous_row_ids = [], forward_fold["train_row_ids"]
    for split in splits.order("test_quarter").df().to_dict("records"):
        row_ids = split["train_row_ids"]
        stages.append(
            RetrainingStage(
                sample.select_rows(row_ids - 1),
                sample.select_rows(np.setdiff1d(row_ids, previous_row_ids) - 1),
                np.unique(sample.cell_indices[split["test_row_ids"] - 1]),
            )
        )
        previous_row_ids = row_ids
    return stages
