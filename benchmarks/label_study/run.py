"""Find wrong labels in real tables: python -m benchmarks.label_study.run DIRECTORY --peer FILE

FILE is the output of benchmarks.label_study.peer.
"""

import argparse
from pathlib import Path

import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks.label_study.tables import (
    HELD_OUT_TABLES,
    TUNING_TABLES,
    LabelledTable,
    generate_tables,
)
from tests.support.builds import build

SELECTION = "+headroom_row_predictions +headroom_label_noise"


def score_table(table: LabelledTable, fits_directory: Path | None) -> dict[str, object]:
    cache_directory = fits_directory and fits_directory / f"{table.name}_{table.labels}"
    records = table.records.assign(row_key=range(len(table.records)))
    built = build(records, SELECTION, cache_directory, outcome="y", id="row_key")
    row: dict[str, object] = {"table": table.name, "labels": table.labels}
    if table.is_wrong.any():
        scores = built["headroom_row_predictions"].sort_values("id").label_error_score
        row["headroom"] = average_precision_score(table.is_wrong, scores)
    [noise] = built["headroom_label_noise"].to_dict("records")
    print(table.name, table.labels, flush=True)
    return row | {"wrong_share": table.is_wrong.mean()} | {str(key): noise[key] for key in noise}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="holds NAME.parquet for each table")
    parser.add_argument("--music", type=Path, help="music_genres.parquet")
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--fits", type=Path, help="cache directory for the fits")
    arguments = parser.parse_args()
    tables = generate_tables(arguments.directory, arguments.music)
    results = pd.DataFrame(score_table(table, arguments.fits) for table in tables)
    if arguments.peer:
        results = results.merge(pd.read_csv(arguments.peer), on=["table", "labels"])
    parts = dict.fromkeys(TUNING_TABLES, "tuning") | dict.fromkeys(HELD_OUT_TABLES, "held out")
    results["part"] = results.table.map(parts)
    print(results.sort_values("labels", kind="stable").round(3).to_string(index=False))
    print(results.groupby(["labels", "part"]).mean(numeric_only=True).round(3).to_string())


if __name__ == "__main__":
    main()
