"""cleanlab on cross-validated gradient boosting: python -m benchmarks.label_study.peer DIRECTORY

Run it in an environment with cleanlab, pandas and pyarrow.
"""

import argparse
from pathlib import Path

import pandas as pd
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import average_precision_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from benchmarks.label_study.tables import LabelledTable, generate_tables

# scikit-learn's default overfits noisy labels under 10,000 rows, so early stopping is run too.
EARLY_STOPPING = {"cleanlab": False, "cleanlab_early_stopping": True}
MAX_CATEGORY_COUNT = 255


def score_table(table: LabelledTable) -> dict[str, object]:
    features = table.records.drop(columns="y")
    for name in features.select_dtypes(exclude="number"):
        column = features[name].astype("category")
        features[name] = column if column.nunique() <= MAX_CATEGORY_COUNT else column.cat.codes
    labels, _ = pd.factorize(table.records.y)
    row: dict[str, object] = {"table": table.name, "labels": table.labels}
    for peer, early_stopping in EARLY_STOPPING.items():
        model = HistGradientBoostingClassifier(early_stopping=early_stopping, random_state=0)
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        probabilities = cross_val_predict(model, features, labels, cv=folds, method="predict_proba")
        if table.is_wrong.any():
            quality = get_label_quality_scores(labels, probabilities)
            row[peer] = average_precision_score(table.is_wrong, -quality)
        row[f"{peer}_flagged"] = find_label_issues(labels, probabilities, n_jobs=1).mean()
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="holds NAME.parquet for each table")
    parser.add_argument("--music", type=Path, help="music_genres.parquet")
    parser.add_argument("--results", type=Path, default=Path("label_study_peer.csv"))
    arguments = parser.parse_args()
    rows = map(score_table, generate_tables(arguments.directory, arguments.music))
    pd.DataFrame(rows).round(4).to_csv(arguments.results, index=False)


if __name__ == "__main__":
    main()
