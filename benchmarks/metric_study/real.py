"""Real tables, against XGBoost built for each metric.

    python -m benchmarks.metric_study.real DIRECTORY [TABLE ...]

The directory is that of benchmarks.real_study.run. Both sides use four folds of the same records.
XGBoost stops early on a tenth of its training records, and tunes its threshold on them.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, train_test_split
from xgboost import XGBClassifier, XGBRegressor

from tests.support.builds import ENSEMBLE_LEARNERS, build_tables
from tests.support.class_tables import FLAG
from tests.support.metric_tables import CLASS_SCORERS, COSTS, NUMBER_SCORERS

RESULTS = Path(__file__).with_name("real_results.csv")
SIZE = 3_000
TABLES = [
    *("adult", "bank_churn", "credit_default_taiwan", "online_shoppers", "stroke", "telco_churn"),
    *("brfss_diabetes", "covertype"),
    *("abalone", "bike_sharing_hourly", "california_housing", "diamonds", "insurance_charges"),
]
PARAMETERS = {
    "n_estimators": 2000,
    "learning_rate": 0.1,
    "early_stopping_rounds": 30,
    "enable_categorical": True,
    "n_jobs": 1,
}


def predict_numbers(train, validation, test) -> dict[str, np.ndarray]:
    """`train` and `validation` are pairs of features and outcomes."""

    def predict(objective, transform=np.asarray, weigh=np.ones_like):
        model = XGBRegressor(objective=objective, **PARAMETERS).fit(
            train[0],
            transform(train[1]),
            sample_weight=weigh(train[1]),
            eval_set=[(validation[0], transform(validation[1]))],
            sample_weight_eval_set=[weigh(validation[1])],
            verbose=False,
        )
        return model.predict(test)

    return {
        "mean_absolute_error": predict("reg:absoluteerror"),
        "mean_absolute_percentage_error": predict(
            "reg:absoluteerror", weigh=lambda y: 1 / y / np.mean(1 / y)
        ),
        "rmsle": np.expm1(predict("reg:squarederror", np.log1p)).clip(min=0),
    }


def predict_classes(train, validation, test) -> dict[str, np.ndarray]:
    model = XGBClassifier(**PARAMETERS).fit(*train, eval_set=[validation], verbose=False)
    shares = np.bincount(train[1]) / len(train[1])
    # Class weights: on the flagged class alone, which is a threshold, or on all by their rarity.
    is_flag = np.arange(len(shares)) == FLAG
    weights = [np.where(is_flag, odds, 1) for odds in np.geomspace(0.25, 64, 33)]
    weights += [shares**-power for power in np.linspace(0, 1, 11)]
    tuning, probabilities = model.predict_proba(validation[0]), model.predict_proba(test)
    predictions = {}
    for metric, scorer in CLASS_SCORERS.items():
        scores = [scorer(validation[1], (tuning * weight).argmax(axis=1)) for weight in weights]
        predictions[metric] = (probabilities * weights[np.argmax(scores)]).argmax(axis=1)
    cost_threshold = COSTS["false_positive"] / sum(COSTS.values())
    return predictions | {"cost": np.where(probabilities[:, FLAG] > cost_threshold, FLAG, 0)}


def evaluate_table(directory: Path, table: str) -> pd.DataFrame:
    entry = pd.read_csv(directory / "index.csv", index_col="table").loc[table]
    features = pd.read_parquet(directory / f"{table}.parquet").head(SIZE)
    y = features.pop(entry.outcome)
    is_number = entry.kind == "number"
    # The commonest class is 0, so the second commonest is flagged.
    y = (y.astype(float) if is_number else y.map(y.value_counts().index.get_loc)).to_numpy()
    scorers = NUMBER_SCORERS if is_number else CLASS_SCORERS
    built = build_tables(
        features.assign(outcome=y),
        "ceilings",
        outcome="outcome",
        target=dict.fromkeys(scorers, 0.5),
        estimators=ENSEMBLE_LEARNERS,
        **({} if is_number else {"flag": FLAG, "costs": COSTS}),
    )
    categories = features.select_dtypes(exclude="number").astype(str).astype("category")
    x = features.select_dtypes("number").join(categories)
    predictions = {metric: np.zeros_like(y) for metric in scorers}
    for rows, test in KFold(4, shuffle=True, random_state=0).split(x):
        sets = train_test_split(rows, test_size=0.1, random_state=0)
        predict = predict_numbers if is_number else predict_classes
        for metric, values in predict(*((x.iloc[r], y[r]) for r in sets), x.iloc[test]).items():
            predictions[metric][test] = values
    scores = {metric: scorer(y, predictions[metric]) for metric, scorer in scorers.items()}
    results = pd.DataFrame({"table": table, "metric": list(scores), "xgboost": scores.values()})
    return results.merge(built["ceilings"][["metric", "achieved"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("tables", nargs="*", default=TABLES)
    parser.add_argument("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    results = pd.concat(evaluate_table(arguments.directory, table) for table in arguments.tables)
    results.round(4).to_csv(arguments.results, index=False)
    is_loss = results.metric.str.contains("error|rmsle|cost")
    lead = np.where(
        is_loss, 1 - results.achieved / results.xgboost, results.achieved - results.xgboost
    )
    leads = results.assign(lead=lead, is_ahead=lead > 0).groupby("metric")
    print(leads.agg(tables=("lead", "size"), ahead=("is_ahead", "sum"), mean_lead=("lead", "mean")))


if __name__ == "__main__":
    main()
