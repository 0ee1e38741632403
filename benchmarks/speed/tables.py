"""Seeded benchmark tables. DuckDB streams them to Parquet, so any size fits in memory.

Write one with `python -m benchmarks.speed.tables 10m_records records.parquet`.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb

from tests.support.builds import PROJECT

LEVELS = (4, 7, 3, 12, 2, 6, 9, 5, 8)
SIGNAL_FEATURES = 6


@dataclass(frozen=True)
class Shape:
    records: int
    features: int = 18
    classes: int = 3
    # Distinct feature vectors per record. A few of the vectors are very frequent.
    patterns_per_record: float = 1
    last_column_values: int | None = None
    is_continuous: bool = False
    is_number: bool = False
    seed: int = 0


SHAPES = {
    "1000_records": Shape(1_000),
    "240k_records": Shape(240_000),
    "2400k_records": Shape(2_400_000),
    "20_features": Shape(20_000, features=20),
    "200_features": Shape(20_000, features=200),
    "50_classes": Shape(50_000, classes=50),
    "100k_values": Shape(400_000, features=10, last_column_values=120_000),
    "continuous": Shape(50_000, features=10, is_continuous=True),
    "1m_records": Shape(1_000_000, patterns_per_record=0.16),
    "10m_records": Shape(10_000_000, patterns_per_record=0.16),
    "100m_records": Shape(100_000_000, patterns_per_record=0.16),
    "240k_numbers": Shape(240_000, is_number=True),
    "240k_two_classes": Shape(240_000, classes=2),
    "10m_numbers": Shape(10_000_000, patterns_per_record=0.16, is_number=True),
    "100m_numbers": Shape(100_000_000, patterns_per_record=0.16, is_number=True),
}


def find_table(name: str, directory: Path) -> tuple[Path, str]:
    """Return the table's path and outcome column. Generate the file if it does not exist."""
    if name == "example":
        return PROJECT / "seeds" / "french_crashes.parquet", "severity"
    path = directory / f"{name}.parquet"
    if not path.exists():
        write_table(SHAPES[name], path)
    return path, "outcome"


def write_table(shape: Shape, path: Path) -> None:
    def build_uniform_sql(key: str, salt: int) -> str:
        bits = f"hash({key} * 1000 + {shape.seed * 10**12 + salt}) >> 12"
        return f"((({bits})::double + 0.5) / {2**52})"

    def build_feature_sql(index: int) -> str:
        if shape.is_continuous:
            return f"u{index}"
        if shape.last_column_values and index == shape.features - 1:
            return f"'v' || floor({shape.last_column_values} * u{index})::integer"
        return f"chr(97 + floor({LEVELS[index % len(LEVELS)]} * u{index} * u{index})::integer)"

    indices = range(shape.features)
    patterns = shape.patterns_per_record * shape.records
    pattern = (
        "i" if shape.is_continuous else f"floor({patterns} * pow({build_uniform_sql('i', 998)}, 3))"
    )
    effects = " + ".join(f"(u{index} - 0.5)" for index in indices[:SIGNAL_FEATURES])
    interaction = "((u0 < 0.5) = (u1 < 0.5))::integer - 0.5"
    odds_against = f"(1 / noise - 1) * exp(-2 * ({effects}) - ({interaction}))"
    outcome = (
        f"round(1000 - 100 * ln({odds_against}), 2)"
        if shape.is_number
        else f"'class ' || floor({shape.classes} / pow(1 + {odds_against}, 2))::integer"
    )
    query = f"""
        select
            {", ".join(f"{build_feature_sql(index)} as x{index:03}" for index in indices)},
            {outcome} as outcome
        from (
            select noise, {", ".join(f"{build_uniform_sql('pattern', i)} as u{i}" for i in indices)}
            from (
                select {pattern}::bigint as pattern, {build_uniform_sql("i", 999)} as noise
                from range({shape.records}) as records (i)
            )
        )"""
    duckdb.sql(query).write_parquet(str(path), use_tmp_file=True)


if __name__ == "__main__":
    write_table(SHAPES[sys.argv[1]], Path(sys.argv[2]))
