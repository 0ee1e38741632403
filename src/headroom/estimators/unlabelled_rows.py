"""Append the test rows that have no outcome to the data, so that a fit can predict them."""

from dataclasses import replace

from duckdb import DuckDBPyRelation

from headroom.estimators.dataset_loader import DatasetLoader

# The columns of each dbt model that a `DatasetLoader` reads for a fit without candidate columns.
SAMPLE_COLUMNS = "row_id, vector_id, outcome_id, outcome_number, records, class_weight, cluster_id"
CELL_COLUMNS = "vector_id, cell_id, time_code, codes"
VALUE_COLUMNS = "column_id, code, number, records, value"


def append_unlabelled_rows(loader: DatasetLoader, test_rows: DuckDBPyRelation) -> DatasetLoader:
    """Return `loader` with `test_rows` after the sample's rows, in order and with dummy outcomes.

    A test row shares the `cell_id` of the sampled records with the same features, if there are any.
    """
    [(last_vector_id, last_cell_id)] = loader.cells.max("vector_id, cell_id").fetchall()
    rows = test_rows.select(f"""
        *,
        {len(loader.sample)} + row_number() over (order by row_number) as row_id,
        {last_vector_id} + dense_rank() over (order by codes, time_code) as vector_id,
        {last_cell_id} + dense_rank() over (order by codes) as new_cell_id
    """)
    cells = (
        rows.select("vector_id, new_cell_id, time_code, codes")
        .distinct()
        .join(loader.cells.select("cell_id, codes").distinct().set_alias("known"), "codes", "left")
        .select("vector_id, coalesce(cell_id, new_cell_id), time_code, codes")
    )
    return replace(
        loader,
        sample=loader.sample.select(SAMPLE_COLUMNS).union(
            rows.select("row_id, vector_id, 1, 0, 1, 1, null")
        ),
        cells=loader.cells.select(CELL_COLUMNS).union(cells),
        values=loader.values.select(VALUE_COLUMNS).union(_select_new_values(loader, test_rows)),
    )


def _select_new_values(loader: DatasetLoader, test_rows: DuckDBPyRelation) -> DuckDBPyRelation:
    """Return `VALUE_COLUMNS` for each value that only `test_rows` have. It is of no record."""
    feature_ids = loader.features.order("feature_id")["column_id"].fetchall()
    time_ids = loader.columns.filter("role = 'time'")["column_id"].fetchall()
    # Without a time column, the last entry has a null `column_id`.
    values = test_rows.select(f"""
        unnest({[column_id for (column_id,) in feature_ids + time_ids]}) as column_id,
        unnest(list_append(codes, time_code)) as code,
        unnest(list_append(numbers, time_number)) as number
    """)
    new_values = values.filter("column_id is not null").join(
        loader.values.set_alias("known"), "column_id, code", "anti"
    )
    return new_values.select("column_id, code, number, 0, null").distinct()
