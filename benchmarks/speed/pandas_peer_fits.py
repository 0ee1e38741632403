"""The pandas peer's estimators and learning curve, with Headroom's model sizes."""

import warnings
from itertools import product

import duckdb
import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, ShuffleSplit, train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

METRICS = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "macro_f1": lambda y_true, y_pred: metrics.f1_score(y_true, y_pred, average="macro"),
    "matthews_correlation": metrics.matthews_corrcoef,
}
ESTIMATORS = {
    "logistic_regression": LogisticRegression(max_iter=300),
    "decision_tree": GridSearchCV(
        DecisionTreeClassifier(random_state=0),
        {"min_samples_leaf": [1, 4, 16, 64, 256]},
        scoring="neg_brier_score",
        cv=ShuffleSplit(1, test_size=0.1, random_state=0),
    ),
    "random_forest": RandomForestClassifier(50, min_samples_leaf=5, n_jobs=-1, random_state=0),
    "neural_network": MLPClassifier((128, 64), early_stopping=True, random_state=0),
}


def fit_xgboost(features, outcome):
    train, validation, *outcomes = train_test_split(
        features, outcome, test_size=0.1, random_state=0
    )
    model = XGBClassifier(
        n_estimators=500, learning_rate=0.2, early_stopping_rounds=10, enable_categorical=True
    )
    return model.fit(train, outcomes[0], eval_set=[(validation, outcomes[1])], verbose=False)


def fit_all(workload):
    """Return scores by (estimator, metric). The learning curve is of XGBoost, not an ensemble."""
    table = duckdb.read_parquet(str(workload.path)).df()
    outcome = pd.Categorical(table[workload.outcome]).codes
    categories = [name for name in workload.features if name not in workload.numbers]
    features = table[categories].fillna("").astype("category")
    features[workload.numbers] = table[workload.numbers].apply(pd.to_numeric, errors="coerce")
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", max_categories=1024), categories),
        (make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), workload.numbers),
        # Trees fit several times faster on a dense matrix, so keep it dense while it is narrow.
        sparse_threshold=0.05,
    )
    fitters = {name: make_pipeline(encoder, model).fit for name, model in ESTIMATORS.items()}
    rng, predictions = np.random.default_rng(0), {}
    training = {
        fold: rng.permutation(np.flatnonzero((workload.fold > 0) & (workload.fold != fold)))
        for fold in np.unique(workload.fold[workload.fold > 0])
    }

    def fit_and_predict(fit, fold, size):
        train_indexes = training[fold][:size]
        return fit(features.iloc[train_indexes], outcome[train_indexes]).predict(
            features[workload.fold == fold]
        )

    with warnings.catch_warnings(action="ignore"):
        folds = list(training)[: workload.compared_folds]
        y_true = np.concatenate([outcome[workload.fold == fold] for fold in folds])
        for name, fit in (fitters | {"xgboost": fit_xgboost}).items():
            predictions[name] = (
                y_true,
                np.concatenate(
                    [fit_and_predict(fit, fold, workload.compared_size) for fold in folds]
                ),
            )
        for fold, size in product(training, workload.curve_sizes):
            fit_and_predict(fit_xgboost, fold, size)
        return {
            (name, metric): score(*pair)
            for name, pair in predictions.items()
            for metric, score in METRICS.items()
        }
