"""The benchmark's peers are independent computations of the counting analyses."""

import duckdb
import pytest

from benchmarks.speed.agreement import list_disagreements
from benchmarks.speed.pandas_peer import PandasPeer
from benchmarks.speed.peer_runner import run_peer
from benchmarks.speed.polars_peer import PolarsPeer
from benchmarks.speed.tables import Shape, write_table
from benchmarks.speed.workload import read_workload
from tests.support.builds import build

SAMPLING = {"neighbour_rows": 300, "neighbour_pairs": 20_000, "shuffle_records": 2000}


@pytest.mark.parametrize("budgets", [{}, SAMPLING], ids=["whole", "sampled"])
def test_peers_agree_with_the_product(tmp_path, budgets):
    plain, path = tmp_path / "plain.parquet", tmp_path / "records.parquet"
    write_table(Shape(3000, features=5), plain)
    duckdb.read_parquet(str(plain)).select(
        "* replace (nullif(x001, 'b') as x001), nullif(ascii(x003) * ascii(x002) % 41, 0) as amount"
    ).write_parquet(str(path))
    built = build(path, outcome="outcome", estimators=[], shuffles=49, budgets=budgets)
    workload = read_workload(built, path)
    assert workload.binned == ["amount"]
    assert workload.is_pooled.all() == workload.is_shuffled.all() == (not budgets)
    for peer in (PolarsPeer, PandasPeer):
        results = run_peer(peer, workload, timeout_seconds={}).results
        assert list_disagreements(built, results) == []

    results["neighbours"][2, 1] += 1
    results["shuffled"] += 0.01
    assert list_disagreements(built, results) == ["neighbours", "shuffled"]
