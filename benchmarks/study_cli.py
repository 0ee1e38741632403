"""The command line of the simulation studies. An interrupted study resumes from its results."""

import argparse
from collections.abc import Callable, Collection
from pathlib import Path

import pandas as pd

# Takes a generator's name, a row count, a seed and a cache directory. Returns a row per metric.
Study = Callable[[str, int, int, Path | None], pd.DataFrame]


def run_study(
    study: Study, kinds: Collection[str], sizes: list[int], first_seed: int, results: Path
) -> Path:
    """Run `study` and return the results file. The other arguments are the flags' defaults."""
    parser = argparse.ArgumentParser(description="Tables already in the results file are skipped.")
    parser.add_argument("--results", type=Path, default=results)
    parser.add_argument("--fits", type=Path, help="cache directory for the fits")
    parser.add_argument("--first-seed", type=int, default=first_seed)
    parser.add_argument("--kinds", nargs="+", default=list(kinds), choices=list(kinds))
    parser.add_argument("--sizes", nargs="+", type=int, default=sizes)
    arguments = parser.parse_args()
    path = arguments.results
    completed = set(pd.read_csv(path).set_index(["kind", "seed"]).index) if path.exists() else set()
    for seed, size in enumerate(arguments.sizes, arguments.first_seed):
        for kind in arguments.kinds:
            if (kind, seed) not in completed:
                rows = study(kind, size, seed, arguments.fits).round(4)
                rows.to_csv(path, mode="a", header=not path.exists(), index=False)
                print(f"{kind}: {size:,} records, seed {seed}", flush=True)
    return path
