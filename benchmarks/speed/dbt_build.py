"""Run and time Headroom's dbt project as a subprocess, each time in a new directory."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.speed.resource_usage import Cost, measure
from tests.support.builds import PROJECT, Build

BIN_DIRECTORY = Path(sys.executable).parent
COUNTING_MODELS = [
    *("accuracy_bounds", "largest_mixed_cells", "rule_scores", "flagging_sweep", "fano_bounds"),
    *("guessing_accuracy", "feature_information", "information_by_size", "neighbour_rates"),
    "shuffle_tests",
]
CHAPTER_MODELS = [*COUNTING_MODELS, "estimator_scores", "learning_curve"]


@dataclass(frozen=True)
class TimedBuild:
    """`seconds` is by tag; `counting` is every model from the file to the counting results."""

    build: Build
    cost: Cost
    seconds: dict[str, float]


def run_dbt(path, outcome, temp_directory, only=(), profiles=PROJECT, **settings):
    """Run `dbt build`, or `dbt run` of the results `only` and their parents, parsing included."""
    directory = Path(mkdtemp(dir=temp_directory))
    settings |= {"records": str(path), "outcome": outcome}
    command = ["run", "--select", *(f"+headroom_{name}" for name in only)] if only else ["build"]
    command += ["--project-dir", PROJECT, "--profiles-dir", profiles]
    command += ["--target-path", directory, "--log-path", directory]
    command += ["--vars", json.dumps({f"headroom_{key}": settings[key] for key in settings})]
    cost = measure([BIN_DIRECTORY / "dbt", *command], directory)

    manifest = json.loads((directory / "manifest.json").read_bytes())
    results = json.loads((directory / "run_results.json").read_bytes())["results"]
    by_node = {result["unique_id"]: result["execution_time"] for result in results}
    models = {node: by_node[node] for node in by_node if node.startswith("model.")}
    counting = [f"model.headroom.headroom_{name}" for name in COUNTING_MODELS]
    for node in counting:
        # The sweep's other parents give the reference model's rows, which the peers do not compute.
        parents = [] if node.endswith("flagging_sweep") else manifest["parent_map"][node]
        counting += [parent for parent in parents if parent not in counting]
    seconds = {"counting": sum(models.get(node, 0) for node in counting)}
    for node, time in models.items():
        for tag in manifest["nodes"][node]["tags"]:
            seconds[tag] = seconds.get(tag, 0) + time
    by_name = {node.removeprefix("model.headroom.headroom_"): models[node] for node in models}
    return TimedBuild(Build(directory / "headroom.duckdb", "", by_name), cost, seconds)
