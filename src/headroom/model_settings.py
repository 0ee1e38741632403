"""The settings of the Python models, which cannot access dbt vars and read a model instead."""

from dataclasses import dataclass

import numpy as np
from duckdb import DuckDBPyRelation


@dataclass(frozen=True)
class Settings:
    seed: int
    permutation_count: int
    is_regression: bool
    has_group: bool
    has_held_out: bool
    thread_count: int  # DuckDB's `threads`, so that one option limits both SQL and Python
    custom_estimators: dict[str, str | None]  # the path of each one's pickle, if it has one

    @classmethod
    def read(cls, settings: DuckDBPyRelation) -> Settings:
        columns = "seed, shuffles, is_number, has_group, has_held_out, current_setting('threads')"
        return cls(*settings.select(f"{columns}, custom_estimators").fetchall()[0])

    def create_rng(self, *spawn_key: int) -> np.random.Generator:
        """Return a generator that depends only on `seed` and `spawn_key`."""
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=spawn_key))
