"""Rank the candidate columns by permutation importance (Breiman, 2001) in one boosting fit."""

from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np
import pandas as pd

from headroom.arrays import Floats
from headroom.estimators.dataset_loader import DatasetLoader
from headroom.estimators.encoding import Column, Encoding
from headroom.estimators.process_pool import acquire_process_pool
from headroom.estimators.sample import Sample
from headroom.model_settings import Settings
from headroom.runtime.progress import wait_for_futures

MAX_SCREENED_ROWS = 20_000
VALIDATION_FRACTION = 0.3
# A small validation set is permuted repeatedly, up to about this many rows for each column.
PERMUTED_ROWS = 4_000
MAX_PERMUTATIONS = 5


@dataclass(frozen=True)
class ScreeningTask:
    """Row i of `sample` has entry i of every column."""

    sample: Sample
    feature_columns: list[Column]
    candidate_columns: list[list[Column]]  # the encoded columns of each candidate
    class_count: int
    rng: np.random.Generator

    def run(self) -> Floats:
        """Return the fall in validation Brier skill or R² when each candidate is permuted."""
        # Imported late, since only a worker process needs the learning libraries.
        from headroom.estimators.boosting import fit_xgboost
        from headroom.estimators.training_data import FoldEncoding, TrainingData

        importances = np.zeros(len(self.candidate_columns))
        validation, train = self.sample.split_randomly(VALIDATION_FRACTION, self.rng)
        if not validation or len(np.unique(train.outcomes)) < 2:
            return importances
        columns = self.feature_columns + [c for group in self.candidate_columns for c in group]
        texts = tuple(column for column in columns if column.corpus)
        shared = Encoding([column for column in columns if not column.corpus], text_columns=texts)
        encoding = FoldEncoding.fit(shared, train, self.class_count)
        data = TrainingData(encoding, train, validation, self.rng, {})
        predict = fit_xgboost(data)
        baseline_loss = data.compute_validation_loss(predict)

        # The id of the column behind each column of the matrix that `predict` reads.
        encoded_ids = np.repeat(
            [id(column) for column in (*encoding.nominal_columns, *texts)], data.block_widths
        )
        source_ids = np.r_[[id(column) for column in shared.columns], encoded_ids]
        matrix = data.validation_features.ordinal
        permutation_count = np.clip(PERMUTED_ROWS // len(matrix), 1, MAX_PERMUTATIONS)
        permutations = [self.rng.permutation(len(matrix)) for _ in range(permutation_count)]
        for index, group in enumerate(self.candidate_columns):
            is_permuted = np.isin(source_ids, [id(column) for column in group])
            original = matrix[:, is_permuted]
            for permutation in permutations:
                matrix[:, is_permuted] = original[permutation]
                importances[index] += data.compute_validation_loss(predict) - baseline_loss
            matrix[:, is_permuted] = original
        return np.asarray(
            importances / permutation_count / train.compute_variance(self.class_count)
        )


def screen_candidates(loader: DatasetLoader, class_count: int, settings: Settings) -> pd.DataFrame:
    """Return the `importance` of each candidate's `column_id`, from the training records only."""
    rng = settings.create_rng(crc32(b"screening"))
    eligible_rows = loader.sample.filter("is_training and candidate_codes is not null")
    rows = np.sort(eligible_rows.select("row_id").fetchnumpy()["row_id"]) - 1
    rows = np.sort(rng.permutation(rows)[:MAX_SCREENED_ROWS])
    dataset = replace(loader, estimator_sources=[]).load_dataset(should_encode=True)
    sample = dataset.sample.select_rows(rows)
    candidates = loader.load_candidate_columns(rows)
    task = ScreeningTask(
        replace(sample, cell_indices=np.arange(len(rows))),
        dataset.features.select_cells(sample.cell_indices).columns,
        list(candidates.values()),
        class_count,
        rng,
    )
    with acquire_process_pool(settings.thread_count) as pool:
        [importances] = wait_for_futures("Screening candidates", [pool.submit(task.run)])
    return pd.DataFrame({"column_id": list(candidates), "importance": importances})
