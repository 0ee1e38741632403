"""Run a peer's counting analyses, and time each step."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf
from time import perf_counter

import numpy as np

from benchmarks.speed import formulas

ANCHOR_BATCH_SIZE = 8


@dataclass
class PeerRun:
    """A peer's results and timings. A step that exceeds its timeout has its time extrapolated."""

    timeout_seconds: dict[str, float]
    seconds: dict[str, float] = field(default_factory=dict)
    partial_steps: dict[str, str] = field(default_factory=dict)
    results: dict[str, object] = field(default_factory=dict)

    @contextmanager
    def time_step(self, step):
        start = perf_counter()
        yield
        self.seconds[step] = self.seconds.get(step, 0) + perf_counter() - start

    def map_until_timeout(self, step, function, tasks, threads):
        """Map `function` over equal-sized `tasks`; return the results that finish in time."""
        start = perf_counter()
        deadline = start + self.timeout_seconds.get(step, inf)

        def run_task(index):
            return function(tasks[index]) if index < 4 or perf_counter() < deadline else None

        with ThreadPoolExecutor(threads) as pool:
            finished = [
                result for result in pool.map(run_task, range(len(tasks))) if result is not None
            ]
        elapsed = (perf_counter() - start) * len(tasks) / max(len(finished), 1)
        self.seconds[step] = self.seconds.get(step, 0) + elapsed
        if len(finished) < len(tasks):
            self.partial_steps[step] = f"{len(finished)} of {len(tasks)}"
        return finished


def run_peer(peer_class, workload, timeout_seconds):
    run = PeerRun(timeout_seconds)
    results = run.results
    with run.time_step("cells"):
        peer = peer_class(workload)
        results |= formulas.compute_cell_statistics(*peer.count_cells(), workload.flag)

    # One thread, since Polars parallelises each group_by itself.
    finished = run.map_until_timeout(
        "subsets", peer.compute_subset_information, workload.subsets, 1
    )
    results["subsets"] = dict(zip(workload.subsets, finished, strict=False))

    with run.time_step("neighbours"):
        count_distances = peer.make_distance_counter()
        anchors = np.flatnonzero(workload.is_anchor)
        batches = np.array_split(anchors, -(-len(anchors) // ANCHOR_BATCH_SIZE))
    finished = run.map_until_timeout("neighbours", count_distances, batches, peer.threads)
    if len(finished) == len(batches):
        others, flagged = np.sum(finished, axis=0)
        flagged[0] -= len(anchors)
        pool_shares = [workload.other_pool_share, workload.flag_pool_share]
        results["neighbours"] = np.floor(np.column_stack([others, flagged]) / pool_shares + 0.5)

    with run.time_step("shuffles"):
        score = peer.make_permutation_scorer()
        results["observed"] = score(None)
    generators = np.random.default_rng(0).spawn(workload.permutation_count)
    results["shuffled"] = np.array(
        run.map_until_timeout("shuffles", score, generators, peer.threads)
    )
    return run
