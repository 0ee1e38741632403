"""AutoGluon on one split. It runs in an environment of its own: python autogluon_fit.py --help

Prints, as JSON, its score on fold 0 after training on the other folds, and the seconds taken.
"""

import argparse
import json
from tempfile import TemporaryDirectory
from time import perf_counter

import pandas as pd
from autogluon.tabular import TabularPredictor

TIME_LIMIT_SECONDS = 45

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("split", help="a CSV file with the features, `outcome` and `fold`")
    parser.add_argument("--number", action="store_true", help="regression, scored by R²")
    parser.add_argument("--shares", nargs="+", type=float, default=[1], help="training fractions")
    arguments = parser.parse_args()
    records = pd.read_csv(arguments.split)
    is_test = records.pop("fold") == 0
    train, test = records[~is_test], records[is_test]
    classification_type = "binary" if records.outcome.nunique() == 2 else "multiclass"
    problem_type, metric = (
        ("regression", "r2") if arguments.number else (classification_type, "accuracy")
    )
    started = perf_counter()
    for share in arguments.shares:
        with TemporaryDirectory() as directory:
            predictor = TabularPredictor("outcome", problem_type, path=directory, verbosity=0)
            predictor.fit(train.head(round(share * len(train))), time_limit=TIME_LIMIT_SECONDS)
            score, models = predictor.evaluate(test)[metric], predictor.model_names()
    seconds = round(perf_counter() - started, 1)
    print(
        json.dumps(
            {"autogluon": score, "autogluon_seconds": seconds, "autogluon_models": " ".join(models)}
        )
    )
