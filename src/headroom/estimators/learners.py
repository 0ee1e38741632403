"""The learners. Each is a function that takes `TrainingData` and returns a `Predictor`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from headroom.arrays import Floats
from headroom.estimators.boosting import FAST_LEARNING_RATE, fit_xgboost
from headroom.estimators.custom_learner import fit_custom_estimator
from headroom.estimators.median_blend import MEDIAN_LEARNER
from headroom.estimators.neural_network import fit_mlp
from headroom.estimators.training_data import (
    FeatureMatrices,
    Predictor,
    TrainingData,
    make_predictor,
)

MAX_LOGISTIC_ITERATIONS = 100
RIDGE_ALPHA = 3
TREE_LEAF_SIZES = (256, 64, 16, 4, 1)  # in records
# A leaf size must allow this many leaves. Otherwise a small validation set tends to select a
# stump, which never predicts a rare class.
MIN_TREE_LEAVES = 20
FOREST_TREE_COUNT = 50
FOREST_LEAF_SIZE = 5
MIN_EXTRA_TREES, MAX_EXTRA_TREES = 20, 50
MAX_EXTRA_TREES_COST = 40_000_000  # rows x columns x trees
EXTRA_TREES_FEATURE_FRACTION = 0.4
MAX_EXTRA_TREES_FEATURES = 24
MIN_EXTRA_TREES_SPLIT_ROWS = 4
NEIGHBOUR_COUNT = 8
MAX_NEIGHBOUR_INDEX_SIZE = 1_000_000  # rows x columns
MIN_NEIGHBOUR_RADIUS = 1e-9


def fit_linear_model(data: TrainingData) -> Predictor:
    """Fit ridge regression, or logistic regression for classes."""
    if data.is_regression:
        return _fit_estimator(Ridge(RIDGE_ALPHA), data, "one_hot")
    return _fit_estimator(LogisticRegression(max_iter=MAX_LOGISTIC_ITERATIONS), data, "one_hot")


def fit_decision_tree(data: TrainingData) -> Predictor:
    """Fit trees with ever smaller leaves, and keep the last before the validation loss rises."""
    max_leaf_size = data.train.total_record_count / MIN_TREE_LEAVES
    leaf_sizes = [size for size in TREE_LEAF_SIZES if size <= max_leaf_size] or [1]
    if tuned_size := data.tuned_parameters.get("tree_leaf_size"):
        leaf_sizes = [tuned_size]
    tree_class = DecisionTreeRegressor if data.is_regression else DecisionTreeClassifier
    best_loss = np.inf
    for leaf_size in leaf_sizes:
        predictor = _fit_estimator(tree_class(**_get_tree_parameters(leaf_size, data)), data)
        loss = data.compute_validation_loss(predictor)
        if loss > best_loss:
            break
        best_predictor, best_loss = predictor, loss
        data.tuned_parameters["tree_leaf_size"] = leaf_size
    return best_predictor


def fit_random_forest(data: TrainingData) -> Predictor:
    forest_class = RandomForestRegressor if data.is_regression else RandomForestClassifier
    parameters = _get_tree_parameters(FOREST_LEAF_SIZE, data)
    return _fit_estimator(forest_class(FOREST_TREE_COUNT, max_features="sqrt", **parameters), data)


def fit_extra_trees(data: TrainingData) -> Predictor:
    row_count, column_count = data.train_features.dense.shape
    affordable_trees = MAX_EXTRA_TREES_COST // (row_count * column_count)
    features_per_split = int(np.ceil(EXTRA_TREES_FEATURE_FRACTION * column_count))
    forest = (ExtraTreesRegressor if data.is_regression else ExtraTreesClassifier)(
        n_estimators=int(np.clip(affordable_trees, MIN_EXTRA_TREES, MAX_EXTRA_TREES)),
        max_features=min(features_per_split, MAX_EXTRA_TREES_FEATURES),
        min_samples_split=MIN_EXTRA_TREES_SPLIT_ROWS,
        random_state=data.seed,
    )
    return _fit_estimator(forest, data)


def fit_nearest_neighbours(data: TrainingData) -> Predictor:
    """Fit distance-weighted k-nearest neighbours, on a random subset if the data is large."""
    matrix = data.train_features.dense
    rows = np.random.default_rng(data.seed).permutation(len(data.train))
    rows = rows[: MAX_NEIGHBOUR_INDEX_SIZE // matrix.shape[1]]
    index = NearestNeighbors(n_neighbors=min(NEIGHBOUR_COUNT, len(rows))).fit(matrix[rows])
    indexed = data.train.select_rows(rows)
    targets = indexed.build_targets(data.class_count).astype(np.float32)

    def predict(features: FeatureMatrices) -> Floats:
        distances, neighbours = index.kneighbors(features.dense)
        # Distances are relative to the furthest neighbour. The added constant bounds the weight
        # of an exact match.
        radii = distances[:, -1:].clip(min=MIN_NEIGHBOUR_RADIUS)
        weights = 1 / ((distances / radii) ** 4 + 1 / NEIGHBOUR_COUNT)
        weights *= indexed.sample_weights[neighbours]
        weights /= weights.sum(axis=1, keepdims=True)
        return np.asarray(np.einsum("rn,rnk->rk", weights, targets[neighbours]))

    return predict


LEARNERS: dict[str, Callable[[TrainingData], Predictor]] = {
    "xgboost": fit_xgboost,
    "fast_xgboost": partial(fit_xgboost, min_learning_rate=FAST_LEARNING_RATE),
    MEDIAN_LEARNER: partial(fit_xgboost, is_median=True),
    "extra_trees": fit_extra_trees,
    "logistic_regression": fit_linear_model,
    "nearest_neighbours": fit_nearest_neighbours,
    "neural_network": fit_mlp,
    "random_forest": fit_random_forest,
    "decision_tree": fit_decision_tree,
}


def fit_learner(name: str, data: TrainingData) -> Predictor:
    """Fit one of `LEARNERS`, or one of the user's estimators."""
    inputs = data.encoding.shared.custom_inputs
    if inputs and name in inputs.sources:
        return fit_custom_estimator(name, inputs, data)
    return LEARNERS[name](data)


def _get_tree_parameters(leaf_size: int, data: TrainingData) -> dict[str, float]:
    """Express `leaf_size` as a weight fraction, since `min_samples_leaf` would count rows."""
    fraction = min(0.5, (leaf_size - 0.5) / data.train.total_record_count)
    return {"min_weight_fraction_leaf": fraction, "random_state": data.seed}


def _fit_estimator(model: Any, data: TrainingData, matrix_name: str = "dense") -> Predictor:
    """Fit a scikit-learn `model` on the `FeatureMatrices` field `matrix_name`."""
    matrix = getattr(data.train_features, matrix_name)
    model.fit(matrix, data.train.outcomes, sample_weight=data.train.sample_weights)
    return make_predictor(model, matrix_name)
