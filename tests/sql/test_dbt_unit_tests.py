"""dbt's own unit tests, in tests/sql/unit."""

from headroom.runtime.dbt_runner import invoke_dbt
from tests.support.builds import PROJECT, build, parse_project


def test_they_pass_and_are_found_only_on_request(tmp_path, monkeypatch):
    assert not parse_project().unit_tests
    # dbt reads the types of a test's inputs from built tables.
    settings = {"records": str(PROJECT / "seeds/headroom_ten_records.csv"), "outcome": "outcome"}
    built = build(select="+headroom_decisions +headroom_targets", estimators=[], **settings)
    monkeypatch.setenv("HEADROOM_UNIT_TESTS", "1")
    settings["database"] = str(built.database)
    ran = invoke_dbt(["test", "--select", "test_type:unit"], settings, tmp_path)
    statuses = [result.status for result in ran.result if result.node.resource_type == "unit_test"]
    definitions = "".join(path.read_text() for path in (PROJECT / "tests/sql/unit").glob("*.yml"))
    assert statuses == ["pass"] * definitions.count("\n    model: ")
