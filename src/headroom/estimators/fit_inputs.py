"""Read the dbt models that both rounds of fits need."""

from collections.abc import Callable
from functools import partial

from duckdb import DuckDBPyRelation

from headroom.estimators.custom_source import list_estimator_sources
from headroom.estimators.dataset_loader import DatasetLoader
from headroom.estimators.fit_plan import FitPlan
from headroom.estimators.losses import LossPlan
from headroom.model_settings import Settings


def read_fit_inputs(
    ref: Callable[[str], DuckDBPyRelation],
) -> tuple[FitPlan, DatasetLoader, Settings]:
    """`ref` is a Python model's `dbt.ref`. That model must declare each name that is used here."""
    settings = Settings.read(ref("headroom_settings"))
    loss_settings = ref("headroom_settings").cross(ref("headroom_outcome_scale"))
    plan = FitPlan(
        ref("headroom_fits"),
        ref("headroom_splits"),
        ref("headroom_test_rows"),
        1 if settings.is_regression else len(ref("headroom_outcomes")),
        LossPlan(*loss_settings.select("losses, outcome_mean, outcome_spread").fetchall()[0]),
    )
    return plan, create_dataset_loader(ref, settings), settings


def create_dataset_loader(
    ref: Callable[[str], DuckDBPyRelation], settings: Settings
) -> DatasetLoader:
    return DatasetLoader(
        ref("headroom_sample"),
        ref("headroom_sampled_cells"),
        ref("headroom_features"),
        ref("headroom_columns"),
        ref("headroom_values"),
        settings.is_regression,
        partial(ref, "headroom_texts"),
        ref("headroom_outcome_scale"),
        list_estimator_sources(settings.custom_estimators),
    )
