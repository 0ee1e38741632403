"""A build's workload, read from its tables, so that the peers do the same work."""

from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np

from tests.support.builds import Build

# Records of one cell and outcome are interchangeable, so a sample of n is taken as the first n.
ROW_FLAGS_QUERY = """
    with records as (
        select file_row_number, {values} as texts, "{outcome}" as outcome
        from read_parquet($path, file_row_number = true)
    ),
    numbered as (
        select
            *,
            row_number() over (partition by cell_id, outcome_id order by file_row_number)
                as cell_rank,
            row_number() over (partition by bins, is_flag order by file_row_number) as pool_rank
        from records
        join (select cell_id, map_values(features) as feature_values from headroom_cells)
            on texts = feature_values
        join (select cell_id, bins from headroom_cell_keys) using (cell_id)
        join (select outcome, outcome_id, is_flag from headroom_outcomes) using (outcome)
    ),
    pool as (
        select [*columns('^word')] as bins, is_flag, records, anchors from headroom_neighbour_pool
    )
    select
        cell_rank <= validation as is_validation,
        coalesce(pool_rank <= pooled, false) as is_pooled,
        coalesce(pool_rank <= anchors, false) as is_anchor,
        case when is_validation then cell_rank <= shuffled[2]
            else cell_rank - validation <= shuffled[1] end is true as is_shuffled,
        coalesce(list_position([cell_rank <= fold_end for fold_end in fold_ends], true), 0) as fold
    from numbered
    join (
        select cell_id, outcome_id, validation_records as validation from headroom_cell_outcomes
    ) using (cell_id, outcome_id)
    left join (
        select bins, is_flag, sum(records) as pooled, sum(anchors) as anchors
        from pool group by all
    ) using (bins, is_flag)
    left join (
        select cell_id, outcome_id,
            [sum(records * (not is_validation)::int), sum(records * is_validation::int)] as shuffled
        from headroom_shuffle_sample group by all
    ) using (cell_id, outcome_id)
    left join (
        select cell_id, outcome_id, [{fold_ends}] as fold_ends
        from headroom_sample group by all
    ) using (cell_id, outcome_id)
    order by file_row_number
"""
FOLD_COUNT = 4


@dataclass(frozen=True)
class Workload:
    """The arrays have an entry for each record of the file. Fold 0 is outside the sample."""

    path: Path
    outcome: str
    classes: list[str]  # In tie-breaking order.
    flag: int
    features: list[str]
    numbers: list[str]
    binned: list[str]
    subsets: list[tuple[str, ...]]
    flag_pool_share: float
    other_pool_share: float
    permutation_count: int
    curve_sizes: list[int]
    compared_size: int
    compared_folds: int
    is_validation: np.ndarray
    is_pooled: np.ndarray
    is_anchor: np.ndarray
    is_shuffled: np.ndarray
    fold: np.ndarray


def read_workload(build: Build, path: Path) -> Workload:
    """Read the workload of a build on a clean Parquet file with no count, group or time column."""
    run, features = build["headroom_run"].iloc[0], build["headroom_features"]
    if build["headroom_subset_information"].records.min() < run.records:
        raise ValueError("The build sampled for its subsets, which the peers do not follow.")
    query = ROW_FLAGS_QUERY.format(
        values="[" + ", ".join(f'"{name}"::varchar' for name in features.feature) + "]",
        outcome=run.outcome,
        fold_ends=", ".join(f"sum(records * (fold <= {n})::int)" for n in range(FOLD_COUNT)),
    )
    with duckdb.connect(build.database, read_only=True) as connection:
        connection.execute("set search_path = main_headroom_work")
        row_flags = connection.execute(query, {"path": str(path)}).fetchnumpy()
    if len(row_flags["fold"]) != duckdb.read_parquet(str(path)).shape[0]:
        raise ValueError("Some records of the file are in no cell of the build.")

    classes = build.sql(
        "select outcome from headroom_outcomes join headroom_class_splits using (outcome_id)"
        " order by tie_rank"
    ).outcome.tolist()
    pool_share = build.sql("select distinct is_flag, pool_share from headroom_neighbour_pool")
    pool_share = pool_share.set_index("is_flag").pool_share
    subsets = build["headroom_subset_information"].features.map(tuple).tolist()
    subsets = [*dict.fromkeys(subsets + [(name,) for name in features.feature])]
    compared = build["headroom_estimator_scores"]
    return Workload(
        path,
        run.outcome,
        classes,
        classes.index(run.flag),
        features.feature.tolist(),
        features.feature[features.kind == "number"].tolist(),
        features.feature[features.is_binned].tolist(),
        # In random order, so that the first few are a fair sample of the work.
        [subsets[i] for i in np.random.default_rng(0).permutation(len(subsets)) if subsets[i]],
        pool_share[True],
        pool_share[False],
        int(build["headroom_settings"].shuffles[0]),
        sorted(build["headroom_learning_curve"].records.unique()),
        compared.query("estimator != 'majority_baseline'").training_records.max(),
        build["headroom_fits"].query("is_compared").fold_count.min(),
        **{name: np.asarray(column) for name, column in row_flags.items()},
    )
