"""Headroom inside a user's dbt project: tests/support/consumer, installed from a git URL."""

import json
import shutil
from types import SimpleNamespace

import duckdb
import pytest

from headroom import cli
from tests.support.builds import PROJECT
from tests.support.processes import build_dbt_command, create_git_repository, run, run_checked


def read_artifact(directory, name):
    return json.loads((directory / "target" / f"{name}.json").read_text())


def read_statuses(directory):
    results = read_artifact(directory, "run_results")["results"]
    return {result["unique_id"].split(".")[2]: result["status"] for result in results}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("package")
    directory = shutil.copytree(PROJECT / "tests/support/consumer", root / "shop")
    package = {"git": create_git_repository(root / "repository"), "revision": "main"}
    (directory / "packages.yml").write_text(json.dumps({"packages": [package]}))
    run_checked(build_dbt_command("deps"), directory)
    run_checked(
        build_dbt_command(
            "compile", "--select", "headroom_raw_row_counts", "headroom_encoded_rows", "the_target"
        ),
        directory,
    )
    built = run(build_dbt_command("build"), directory)
    return SimpleNamespace(
        directory=directory,
        built=built,
        statuses=read_statuses(directory),
        manifest=read_artifact(directory, "manifest"),
    )


def query(shop, sql):
    with duckdb.connect(shop.directory / "shop.duckdb", read_only=True) as connection:
        return connection.sql(sql).fetchall()


def test_only_the_broken_model_and_the_unmet_gates_fail(shop):
    failures = {
        name: status
        for name, status in shop.statuses.items()
        if status not in ("success", "pass", "no-op")
    }
    assert failures == {"broken": "error", "too_high": "fail", "no_leak": "fail"}, shop.built.stdout
    assert shop.statuses["the_target"] == "pass"
    assert shop.built.returncode == 1
    assert "The target for accuracy is 0.95, but no model should pass 0.8" in shop.built.stdout
    assert 'Headroom fails refunds: there is no analysis of it named "leaky"' in shop.built.stdout


def test_results_are_published_in_their_own_schema_despite_other_failures(shop):
    public = {
        node["name"].removeprefix("headroom_")
        for node in shop.manifest["nodes"].values()
        if node.get("access") == "public"
    }
    tables = "select table_name from information_schema.tables where table_schema = '{}'"
    assert {name for (name,) in query(shop, tables.format("analytics_headroom"))} == public
    assert sorted(query(shop, tables.format("analytics"))) == [
        ("new_orders",),
        ("orders",),
        ("refunds",),
        ("sizes",),
        ("summary",),
    ]
    run_row = query(shop, "select source, records, features from analytics_headroom.run")
    assert run_row == [("orders", 3000, ["channel", "size"])]
    bound = "select accuracy_bound from analytics_headroom.subset_scores(['SIZE'])"
    assert query(shop, bound) == [(pytest.approx(0.8),)]


def test_related_tables_are_in_the_lineage_and_their_queries_refer_to_them(shop):
    parents = shop.manifest["parent_map"]["model.headroom.headroom_settings"]
    assert {"model.shop.sizes", "source.shop.warehouse.orders"} <= set(parents)
    itself, sizes = query(
        shop, "select matched_records, sql from analytics_headroom.related_queries"
    )
    assert (itself[0], sizes[0]) == (3000, 2000)
    assert 'from {{ source("warehouse", "orders") }}' in itself[1]
    assert 'from {{ ref("shop", "orders") }}' in sizes[1]
    assert 'from {{ ref("shop", "sizes") }}' in sizes[1]


def test_all_models_depend_on_the_input_and_no_example_is_installed(shop):
    children, reached, frontier = shop.manifest["child_map"], set(), {"model.shop.orders"}
    while frontier:
        reached |= frontier
        frontier = {child for node in frontier for child in children[node]} - reached
    headroom_models = {
        name for name in shop.manifest["nodes"] if name.startswith("model.headroom.")
    }
    assert headroom_models
    assert headroom_models <= reached
    assert all(name.startswith("model.headroom.headroom_") for name in headroom_models)
    assert not [name for name in shop.manifest["nodes"] if name.startswith("seed.")]
    assert not shop.manifest["unit_tests"]
    assert "doc.headroom.__overview__" not in shop.manifest["docs"]
    macros = [name for name in shop.manifest["macros"] if name.startswith("macro.headroom.")]
    assert all("headroom_" in name.split(".")[2] for name in macros)


def test_referenced_test_records_are_predicted_and_in_the_lineage(shop):
    predictions = query(shop, "select id, prediction from analytics_headroom.test_predictions")
    assert predictions == [(7001, False), (7002, True)]
    assert "model.headroom.headroom_settings" in shop.manifest["child_map"]["model.shop.new_orders"]


def test_the_command_writes_the_report_of_the_users_database(shop, capsys):
    database = str(shop.directory / "shop.duckdb")
    assert not (shop.directory / "shop.html").exists()
    assert cli.main(["--report", database, "--schema", "nope"]) == 1
    assert "choose one of analytics_headroom" in capsys.readouterr().err
    assert cli.main(["--report", database]) == 0
    assert "The table has 3,000 records" in (shop.directory / "shop.html").read_text("utf-8")


def test_source_in_vars_has_lineage_and_unrelated_runs_skip_validation(shop):
    # The seed is invalid, which only a build of Headroom's models may notice.
    variables = {"headroom_records": "{{ source('warehouse', 'orders') }}", "headroom_seed": -1}
    result = run_checked(
        build_dbt_command("run", "--select", "shop.summary", "--vars", json.dumps(variables)),
        shop.directory,
    )
    assert "Headroom" not in result.stdout
    parents = read_artifact(shop.directory, "manifest")["parent_map"][
        "model.headroom.headroom_raw_row_counts"
    ]
    assert "source.shop.warehouse.orders" in parents


def test_each_gate_reads_its_own_analysis_and_names_the_leaking_column(shop):
    variables = {
        "headroom_records": "{{ ref('shop', 'refunds') }}",
        "headroom_name": "leaky",
        "headroom_estimators": [],
        "headroom_test_records": None,
    }
    result = run(
        build_dbt_command("build", "--select", "refunds+", "--vars", json.dumps(variables)),
        shop.directory,
    )
    statuses = read_statuses(shop.directory)
    assert [statuses[gate] for gate in ("no_leak", "the_target", "too_high")] == [
        "fail",
        "pass",
        "fail",
    ]
    assert result.stdout.count('Headroom fails refunds: "refund" gives away') == 1
    assert "Headroom judges orders by its results of 20" in result.stdout
    assert "Headroom fails orders: The target for accuracy is 0.95" in result.stdout
    assert query(shop, "select source from analytics_headroom.run") == [("orders",)]
    assert query(shop, "select source from analytics_headroom_leaky.run") == [("refunds",)]


def test_a_duckdb_setting_that_changes_results_fails_only_headroom(shop):
    select = ["--select", "orders", "headroom_settings"]
    result = run(build_dbt_command("run", "--target", "integer_division", *select), shop.directory)
    assert "The DuckDB setting integer_division is 'true'" in result.stdout
    statuses = read_statuses(shop.directory)
    assert (statuses["orders"], statuses["headroom_settings"]) == ("success", "error")
