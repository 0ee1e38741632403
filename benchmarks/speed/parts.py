"""The parts of the benchmark. Each yields rows of (target, measurement, is_met) for one table."""

import sys
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from time import perf_counter

from benchmarks.speed.agreement import compute_score_differences, list_disagreements
from benchmarks.speed.dbt_build import BIN_DIRECTORY, CHAPTER_MODELS, run_dbt
from benchmarks.speed.pandas_peer import PandasPeer
from benchmarks.speed.pandas_peer_fits import fit_all
from benchmarks.speed.peer_runner import run_peer
from benchmarks.speed.polars_peer import PolarsPeer
from benchmarks.speed.resource_usage import measure
from benchmarks.speed.shell_calls import list_example_calls
from benchmarks.speed.tables import find_table
from benchmarks.speed.workload import read_workload
from tests.support.builds import PROJECT

TAGS = ("subsets", "neighbours", "shuffles")
# A peer's time limit for each step, after which the remaining time is extrapolated.
TIMEOUT_SECONDS = {
    PolarsPeer: {"subsets": 10, "neighbours": 25, "shuffles": 2},
    PandasPeer: {"subsets": 4, "neighbours": 2, "shuffles": 2},
}
SECONDS_WITHOUT_ESTIMATORS = {"example": 15, "1000_records": 10}
TENTH_SIZE_TABLES = {"2400k_records": "240k_records", "200_features": "20_features"}


class TableRuns:
    """One table, and the cached runs on it that several parts share."""

    def __init__(self, name, table_directory, temp_directory):
        self.name, self.table_directory, self.temp_directory = name, table_directory, temp_directory
        self.path, self.outcome = find_table(name, table_directory)

    def run_build(self, **options):
        return run_dbt(self.path, self.outcome, self.temp_directory, **options)

    @cached_property
    def full_build(self):
        return self.run_build()

    @cached_property
    def workload(self):
        return read_workload(self.full_build.build, self.path)

    @cached_property
    def peers(self):
        return {
            peer.name: run_peer(peer, self.workload, timeout_seconds)
            for peer, timeout_seconds in TIMEOUT_SECONDS.items()
        }


def compare_times(target, headroom_seconds, peer_seconds, max_ratio):
    ratio = headroom_seconds / peer_seconds
    measurement = f"{headroom_seconds:.2f} s against {peer_seconds:.2f} s: {ratio:.2f}"
    return target, measurement, headroom_seconds <= max_ratio * peer_seconds


def list_slowest_models(timed):
    seconds = timed.build.seconds
    names = sorted(seconds, key=seconds.get, reverse=True)[:5]
    return "slowest models", ", ".join(f"{name} {seconds[name]:.1f} s" for name in names), None


def measure_builds(runs):
    cost = runs.full_build.cost
    if runs.name == "example":
        is_met = cost.seconds < 30 and cost.gigabytes < 1.5
        yield "`dbt build`, everything on: under 30 s and 1.5 GB", cost, is_met
    else:
        yield "`dbt build`, everything on", cost, None
    yield list_slowest_models(runs.full_build)
    if max_seconds := SECONDS_WITHOUT_ESTIMATORS.get(runs.name):
        cost_without_estimators = runs.run_build(estimators=[]).cost
        yield (
            f"`dbt build`, no estimators: under {max_seconds} s",
            cost_without_estimators,
            cost_without_estimators.seconds < max_seconds,
        )
    if smaller_table := TENTH_SIZE_TABLES.get(runs.name):
        smaller_cost = TableRuns(
            smaller_table, runs.table_directory, runs.temp_directory
        ).full_build.cost
        time_ratio = cost.seconds / smaller_cost.seconds
        memory_ratio = cost.gigabytes / smaller_cost.gigabytes
        measurement = f"{time_ratio:.1f} and {memory_ratio:.1f} times {smaller_cost}"
        yield (
            f"at most 10 times the time and memory of {smaller_table}",
            measurement,
            max(time_ratio, memory_ratio) <= 10,
        )


def measure_counting(runs):
    headroom_seconds, peers = runs.full_build.seconds, runs.peers
    for tag in TAGS:
        peer_seconds = peers["Polars"].seconds[tag]
        yield compare_times(
            f"{tag}: at most 0.5 of the Polars peer", headroom_seconds[tag], peer_seconds, 0.5
        )
    for name, max_ratio in {"Polars": 0.5, "pandas": 0.1}.items():
        target = f"all counting: at most {max_ratio} of the {name} peer"
        yield compare_times(
            target, headroom_seconds["counting"], sum(peers[name].seconds.values()), max_ratio
        )
    for name, peer in peers.items():
        steps = [
            f"{step} {seconds:.1f} s"
            + (f" (scaled from {peer.partial_steps[step]})" if step in peer.partial_steps else "")
            for step, seconds in peer.seconds.items()
        ]
        yield f"the {name} peer's steps", ", ".join(steps), None
        differing = list_disagreements(runs.full_build.build, peer.results)
        measurement = "differ: " + ", ".join(differing[:5]) if differing else "agree"
        measurement += "; neighbours unfinished, so not compared" * (
            "neighbours" in peer.partial_steps
        )
        yield f"the {name} peer's answers agree", measurement, not differing


def measure_estimators(runs):
    headroom_seconds = runs.run_build(only=CHAPTER_MODELS).cost.seconds
    imports = [
        sys.executable,
        "-c",
        "import benchmarks.speed.pandas_peer, benchmarks.speed.pandas_peer_fits",
    ]
    peer_seconds = measure(imports, PROJECT).seconds + sum(runs.peers["pandas"].seconds.values())
    start = perf_counter()
    scores = fit_all(runs.workload)
    fit_seconds = perf_counter() - start
    target = "the chapter with estimators, whole process: at most 1/3 of the pandas peer"
    yield compare_times(target, headroom_seconds, peer_seconds + fit_seconds, 1 / 3)
    yield "of which the pandas peer's fits", f"{fit_seconds:.1f} s", None

    gaps = compute_score_differences(runs.full_build.build, scores)
    worst, best = min(gaps, key=gaps.get), max(gaps, key=gaps.get)
    measurement = (
        f"{sum(abs(gap) <= 1 for gap in gaps.values())} of {len(gaps)} are; Headroom minus peer "
        f"runs from {gaps[worst]:+.1f} ({' '.join(worst)}) to {gaps[best]:+.1f} ({' '.join(best)})"
    )
    is_met = all(abs(gap) <= 1 for gap in gaps.values())
    yield "scores within one standard error of the pandas peer's", measurement, is_met


def measure_commands(runs):
    directory, headroom = Path(mkdtemp(dir=runs.temp_directory)), [sys.executable, "-m", "headroom"]
    command_cost = measure([*headroom, runs.path, "--outcome", runs.outcome], directory)
    yield "`headroom`, everything on", command_cost, None
    yield "the report alone", measure([*headroom, "--report", "headroom.duckdb"], directory), None
    for name, call in list_example_calls(directory / "headroom.duckdb", runs.path).items():
        shell = [BIN_DIRECTORY / "duckdb", "-readonly", "headroom.duckdb", "-c", f"from {call}"]
        seconds = measure(shell, directory).seconds
        yield f"`{name}` in a new shell: under 1 s", f"{seconds:.2f} s", seconds < 1


def measure_scale(runs):
    timed = runs.run_build(profiles=PROJECT / "profiles" / "memory_capped")
    cells = timed.build.sql("select count(*) from cells").iloc[0, 0]
    is_met = timed.cost.seconds < 480 and timed.cost.gigabytes < 4
    measurement = f"{timed.cost}, {cells:,} cells"
    yield "memory-capped `dbt build`: under 480 s and 4 GB", measurement, is_met
    yield list_slowest_models(timed)


# Each part, with its default tables.
COMPARISON_TABLES = [
    *("example", "1000_records", "continuous", "50_classes", "100k_values"),
    *("200_features", "2400k_records"),
]
PARTS = {
    "builds": (measure_builds, COMPARISON_TABLES),
    "counting": (measure_counting, COMPARISON_TABLES),
    "estimators": (measure_estimators, ["example", "1000_records"]),
    "commands": (measure_commands, ["example"]),
    "scale": (measure_scale, ["1m_records", "10m_records", "100m_records", "100m_numbers"]),
}
