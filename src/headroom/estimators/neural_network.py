"""A multilayer perceptron with early stopping and an exponential moving average of its weights."""

from copy import copy
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from headroom.arrays import Floats, Integers
from headroom.estimators.training_data import Predictor, TrainingData, make_predictor

HIDDEN_LAYER_SIZES = (128, 64)
LEARNING_RATE = 0.012
# A small training set needs a strong penalty to converge reliably, and a large one
# underfits with it. So the penalty decays with the square of the row count.
MIN_L2_PENALTY, MAX_L2_PENALTY = 0.001, 0.02
MAX_ROWS_AT_MAX_L2_PENALTY = 15_000
MAX_BATCH_SIZE = 256
MIN_BATCHES_PER_EPOCH = 12
MIN_EPOCH_SIZE = 1024  # in records, if there are that many; amortises `partial_fit`'s overhead
MAX_EPOCHS = 80
MAX_TOTAL_RECORDS = 1_200_000  # over all epochs
# Training stops after this many records without improvement, within these bounds in epochs.
RECORDS_NO_CHANGE = 110_000
MIN_EPOCHS_NO_CHANGE, MAX_EPOCHS_NO_CHANGE = 2, 8
MIN_RELATIVE_IMPROVEMENT = 0.001
EMA_DECAY = 0.6  # per epoch


def fit_mlp(data: TrainingData) -> Predictor:
    """Train epoch by epoch, and keep the averaged weights with the lowest validation loss.

    scikit-learn's own early stopping draws a validation set that would split clusters.
    """
    train, matrix = data.train, data.train_features.dense
    rng = np.random.default_rng(data.seed)
    epoch_size = max(len(train), min(train.total_record_count, MIN_EPOCH_SIZE))
    model = _build_mlp(data, epoch_size)
    n_iter_no_change = np.clip(
        RECORDS_NO_CHANGE // epoch_size, MIN_EPOCHS_NO_CHANGE, MAX_EPOCHS_NO_CHANGE
    )
    averaged_model = best_model = None
    best_loss, best_epoch = np.inf, 0
    tuned_epochs = data.tuned_parameters.get("network_epochs")
    for epoch in range(tuned_epochs or min(MAX_EPOCHS, 1 + MAX_TOTAL_RECORDS // epoch_size)):
        rows = sample_rows_by_weight(train.sample_weights, epoch_size, rng)
        # Only the first call needs `classes`; later calls would spend time validating it.
        needs_classes = epoch == 0 and not data.is_regression
        options = {"classes": range(data.class_count)} if needs_classes else {}
        model.partial_fit(matrix[rows], train.outcomes[rows], **options)
        averaged_model = _update_ema_weights(averaged_model or model, model)
        if tuned_epochs:
            best_model, best_epoch = averaged_model, epoch
            continue
        loss = data.compute_validation_loss(make_predictor(averaged_model))
        if loss < best_loss * (1 - MIN_RELATIVE_IMPROVEMENT):
            best_model, best_loss, best_epoch = averaged_model, loss, epoch
        elif epoch - best_epoch >= n_iter_no_change:
            break
    data.tuned_parameters["network_epochs"] = best_epoch + 1
    return make_predictor(best_model)


def _build_mlp(data: TrainingData, epoch_size: int) -> Any:
    decayed_penalty = MAX_L2_PENALTY * (MAX_ROWS_AT_MAX_L2_PENALTY / len(data.train)) ** 2
    return (MLPRegressor if data.is_regression else MLPClassifier)(
        hidden_layer_sizes=HIDDEN_LAYER_SIZES,
        alpha=np.clip(decayed_penalty, MIN_L2_PENALTY, MAX_L2_PENALTY),
        batch_size=int(np.clip(epoch_size // MIN_BATCHES_PER_EPOCH, 1, MAX_BATCH_SIZE)),
        learning_rate_init=LEARNING_RATE,
        shuffle=False,
        random_state=data.seed,
    )


def sample_rows_by_weight(weights: Floats, row_count: int, rng: np.random.Generator) -> Integers:
    """Return `row_count` shuffled row indices, by systematic resampling with `weights`."""
    cumulative_weights = weights.cumsum()
    positions = (np.arange(row_count) + rng.random()) * cumulative_weights[-1] / row_count
    return rng.permutation(np.searchsorted(cumulative_weights[:-1], positions))


def _update_ema_weights(averaged_model: Any, latest_model: Any) -> Any:
    """Return a new model whose weights are the moving average after one more epoch."""
    updated = copy(latest_model)
    for name in ("coefs_", "intercepts_"):
        layers = zip(getattr(averaged_model, name), getattr(latest_model, name), strict=True)
        setattr(updated, name, [EMA_DECAY * old + (1 - EMA_DECAY) * new for old, new in layers])
    return updated
