"""Gradient boosting with early stopping."""

from typing import Any, NamedTuple

import numpy as np
import xgboost

from headroom.arrays import Floats
from headroom.estimators.sample import Sample
from headroom.estimators.training_data import FeatureMatrices, Predictor, TrainingData

COMMON_PARAMETERS = {"colsample_bynode": 0.6, "reg_lambda": 3, "nthread": 1, "verbosity": 0}
CLASSIFICATION_PARAMETERS = {"max_depth": 7, "min_child_weight": 0.3}
REGRESSION_PARAMETERS = {"max_depth": 6, "min_child_weight": 3}
# A leaf's median is noisier than its mean, so it needs more records.
MEDIAN_PARAMETERS: dict[str, Any] = {
    "max_depth": 6,
    "min_child_weight": 20,
    "objective": "reg:absoluteerror",
}
MIN_LEARNING_RATE, MAX_LEARNING_RATE = 0.1, 0.4
FAST_LEARNING_RATE = 0.35  # for the many fits by period, which it makes about three times as fast
# Gradients per round (rows x trees). Above this, the learning rate grows with their square root.
MAX_GRADIENTS_AT_MIN_LEARNING_RATE = 20_000
MIN_ROUNDS, MAX_ROUNDS = 50, 2000
# Rows x columns x trees. It bounds the rounds when rows have large weights and never overfit.
MAX_TRAINING_COST = 1_500_000_000
EARLY_STOPPING_SCALE = 3  # early_stopping_rounds x learning rate: 30 rounds at a rate of 0.1
# Rounds x learning rate before a forward fit may stop. If the pattern changes within the
# validation records, the best round is the first, too few for the refit to learn the change.
MIN_FORWARD_SCALE = 1.5
MAX_CLASSES_FOR_DEFAULT_CONFIG = 10


class BoostingConfig(NamedTuple):
    min_learning_rate: float
    min_delta: float  # of the validation loss; with 0, separable data would never stop early
    max_bin: int
    max_columns_per_tree: float
    max_delta_step: float  # 0 for no limit


DEFAULT_CONFIG = BoostingConfig(
    min_learning_rate=MIN_LEARNING_RATE,
    min_delta=1e-5,
    max_bin=256,
    max_columns_per_tree=np.inf,
    max_delta_step=0,
)
# Each round grows one tree per class, so many classes need fewer and cheaper rounds. At this
# learning rate, `max_delta_step` keeps the first updates of a rare class from overshooting.
MANY_CLASS_CONFIG = BoostingConfig(
    min_learning_rate=MAX_LEARNING_RATE,
    min_delta=2e-3,
    max_bin=32,
    max_columns_per_tree=32,
    max_delta_step=1,
)


def fit_xgboost(
    data: TrainingData, min_learning_rate: float = MIN_LEARNING_RATE, is_median: bool = False
) -> Predictor:
    """Boost until the validation loss stops improving, and keep the best round.

    With `is_median`, the loss is `data.train.absolute_loss`.
    """
    loss = data.train.absolute_loss if is_median else None
    rounds_key = "median_boosting_rounds" if is_median else "boosting_rounds"
    feature_types = [
        "c" if column.is_categorical and not column.is_high_cardinality else "q"
        for column in data.encoding.shared.columns
    ] + ["q"] * data.train_features.target_encoded.shape[1]

    def build_dmatrix(features: FeatureMatrices, **labels: Any) -> xgboost.DMatrix:
        return xgboost.DMatrix(
            features.ordinal,
            feature_types=feature_types,
            enable_categorical=True,
            nthread=1,
            **labels,
        )

    has_many_classes = data.class_count > MAX_CLASSES_FOR_DEFAULT_CONFIG
    config = MANY_CLASS_CONFIG if has_many_classes else DEFAULT_CONFIG
    task_parameters = MEDIAN_PARAMETERS if is_median else _get_task_parameters(data.class_count)
    gradient_count = len(data.train) * task_parameters.get("num_class", 1)
    learning_rate = np.clip(
        MIN_LEARNING_RATE * np.sqrt(gradient_count / MAX_GRADIENTS_AT_MIN_LEARNING_RATE),
        max(min_learning_rate, config.min_learning_rate),
        MAX_LEARNING_RATE,
    )
    affordable_rounds = MAX_TRAINING_COST // (gradient_count * len(feature_types))
    parameters = {
        **COMMON_PARAMETERS,
        **task_parameters,
        "max_bin": config.max_bin,
        "colsample_bytree": min(1, config.max_columns_per_tree / len(feature_types)),
        "max_delta_step": config.max_delta_step,
        "eta": learning_rate,
        "seed": data.seed,
    }
    early_stopping = xgboost.callback.EarlyStopping(
        rounds=round(EARLY_STOPPING_SCALE / learning_rate),
        min_delta=config.min_delta,
        save_best=True,
    )

    def build_labelled_dmatrix(features: FeatureMatrices, sample: Sample) -> xgboost.DMatrix:
        weights = sample.sample_weights
        if loss:
            loss_weights = loss.compute_weights(sample.outcomes)
            weights = weights * loss_weights / np.average(loss_weights, weights=weights)
        return build_dmatrix(features, label=sample.outcomes, weight=weights)

    train_matrix = build_labelled_dmatrix(data.train_features, data.train)
    if round_count := data.tuned_parameters.get(rounds_key):
        booster = xgboost.train(parameters, train_matrix, num_boost_round=round_count)
    else:
        initial_booster = None
        if data.encoding.shared.has_forward_time:
            min_rounds = round(MIN_FORWARD_SCALE / learning_rate)
            initial_booster = xgboost.train(parameters, train_matrix, num_boost_round=min_rounds)
        booster = xgboost.train(
            parameters,
            train_matrix,
            num_boost_round=int(np.clip(affordable_rounds, MIN_ROUNDS, MAX_ROUNDS)),
            evals=[
                (build_labelled_dmatrix(data.validation_features, data.validation), "validation")
            ],
            callbacks=[early_stopping],
            verbose_eval=False,
            xgb_model=initial_booster,
        )
        data.tuned_parameters[rounds_key] = booster.num_boosted_rounds()

    def predict(features: FeatureMatrices) -> Floats:
        output = booster.predict(build_dmatrix(features))
        return np.column_stack([1 - output, output] if data.class_count == 2 else [output])

    return predict


def _get_task_parameters(class_count: int) -> dict[str, Any]:
    if class_count == 1:
        return {**REGRESSION_PARAMETERS, "objective": "reg:squarederror"}
    if class_count == 2:
        return {**CLASSIFICATION_PARAMETERS, "objective": "binary:logistic"}
    return {**CLASSIFICATION_PARAMETERS, "objective": "multi:softprob", "num_class": class_count}
