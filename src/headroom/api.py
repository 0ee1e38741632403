"""The Python call."""

import os
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from headroom.errors import InputError, raise_if_disk_full
from headroom.results import Results
from headroom.runtime.worker import get_worker, run_in_worker
from headroom.settings import replace_setting_names

# The name of a frame's copy, and so the source that the results give.
FRAME_NAME = "data frame"
TEST_FRAME_NAME = "test data frame"
MAX_MESSAGE_LENGTH = 2_000


def analyse(
    records: object,
    outcome: object = None,
    *,
    memory_limit: str | None = None,
    progress: bool = True,
    **settings: Any,
) -> Results:
    """How well could any model predict `outcome` from the other columns?

    `records` is a pandas or Polars frame, an Arrow table, a DuckDB relation, a 2-D NumPy array,
    or the path of a file, folder or glob.
    Every setting of docs/settings.md is a keyword, without `headroom_`. The most used are:

    outcome       the column to predict: its name, or its values as in `analyse(X, y)`
    test_records  a second frame or path: a test set, or rows to predict if it has no outcome
    related       tables to price: {"orders": {"records": frame, "key": "customer", "time": "day"}}
    id            a column of keys, or a pandas frame's index: fills `row_predictions`
    segments      columns to break the scores down by, in `segment_scores`
    exclude       columns to leave out
    group         a column of entities, such as customers, that have several rows
    time          a column of dates, to score on the latest records
    metric        the score to decide on, such as "f1" or "mae"
    costs         the costs of errors, such as {"false_negative": 500, "false_positive": 40}
    target        scores to reach, such as {"accuracy": 0.9}
    predictions   your model's held-out predictions, as `predict_proba` or `predict` gives them
    estimators    the learners to fit: names, and any scikit-learn estimators
    database      a DuckDB file to build in, which then keeps the history of its builds

    `memory_limit`, such as "2GB", makes DuckDB spill to disk. Bad input raises InputError.
    """
    settings["outcome"] = outcome
    given = {name: value for name, value in settings.items() if value is not None}
    try:
        try:
            return run_analysis(records, given, memory_limit, progress)
        except OSError as error:
            raise_if_disk_full(error)
            raise
    except InputError as error:
        message = replace_setting_names(str(error)).replace("headroom_records", "records")
        raise InputError(message[:MAX_MESSAGE_LENGTH]) from None


def run_analysis(
    records: object, settings: dict[str, Any], memory_limit: str | None, progress: bool
) -> Results:
    # The worker's imports then overlap this process's.
    get_worker().ensure_running()
    # Imported late, since pandas and DuckDB would slow the start of the command.
    from headroom.io.estimators import write_estimators
    from headroom.io.frames.index import add_index_column, resolve_id
    from headroom.io.frames.outcome import join_outcome
    from headroom.io.frames.predictions import join_predictions
    from headroom.io.frames.related import write_related_frames
    from headroom.io.frames.settings import format_column_labels, is_array_like
    from headroom.io.frames.test_records import (
        check_transformed_outcome,
        locate_test_file,
        write_test_frame,
    )
    from headroom.io.frames.writer import write_frame

    results = Results(settings.get("name"))
    database = settings.get("database", results.database)
    if not isinstance(database, str | os.PathLike) or database == ":memory:":
        raise InputError("database: give a file's path, or leave it out.")
    settings["database"] = database = Path(database).expanduser().absolute()
    with TemporaryDirectory(dir=results.database.parent) as temp_directory:
        if "estimators" in settings:
            settings["estimators"] = write_estimators(settings["estimators"], Path(temp_directory))
        is_in_database = database != results.database
        if "related" in settings:
            related = settings["related"]
            settings["related"] = write_related_frames(
                related, Path(temp_directory), is_in_database
            )
        test_records = settings.pop("test_records", None)
        index_level = None
        if "id" in settings:
            settings = format_column_labels(records, settings)
            settings["id"], index_level = resolve_id(records, settings["id"])
        if is_path := isinstance(records, str | os.PathLike):
            directory, settings["records"] = Path.cwd(), records
        else:
            directory, settings["records"] = Path(temp_directory), FRAME_NAME
            settings = format_column_labels(records, settings)
            settings |= write_frame(records, directory / FRAME_NAME, settings)
            if is_array_like(settings.get("outcome")):
                check = partial(check_transformed_outcome, test_records)
                settings |= join_outcome(
                    records, directory / FRAME_NAME, settings, check_transformed=check
                )
            add_index_column(records, directory / FRAME_NAME, str(settings.get("id")), index_level)
        if isinstance(test_records, str | os.PathLike):
            settings["test_records"] = locate_test_file(test_records, is_in_database)
        elif test_records is not None:
            test_path = Path(temp_directory, TEST_FRAME_NAME)
            settings |= write_test_frame(test_records, test_path, settings, index_level)
        if not is_path and is_array_like(settings.get("predictions")):
            settings |= join_predictions(records, directory / FRAME_NAME, settings)
        for name in ("outcome", "predictions"):
            if is_array_like(settings.get(name)):
                raise InputError(
                    f"{name}: an array needs the records as a frame, to match it row by row. "
                    "For a file, give the name of a column."
                )
        run_in_worker(settings, "python", memory_limit, progress, directory)
    if database != results.database:
        # A later call may build in that file again.
        shutil.copyfile(database, results.database)
    return results
