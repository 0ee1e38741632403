"""Tables that would give misleading scores, and valid ones that must give no finding."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from tests.support.builds import PROJECT, build_tables, parse_project

ROW_COUNT = 4000
DETECTORS = sorted(path.stem for path in (PROJECT / "models/data_checks").glob("*.sql"))


def build_findings(table, other_tables="", **settings):
    defaults = {"outcome": "y", "estimators": [], "shuffles": 0}
    return build_tables(table, f"findings {other_tables}", **defaults | settings)


def get_messages(built, kind):
    """Return the messages of one `kind` by feature, which is "" if a finding names none."""
    findings = built["findings"].query("kind == @kind").fillna({"feature": ""})
    assert findings.feature.is_unique
    return findings.set_index("feature").message.to_dict()


def list_urgent_findings(built):
    findings = built["findings"].query("is_urgent").fillna({"feature": ""})
    return sorted(zip(findings.kind, findings.feature, strict=True))


def make_mixed_table():
    rng = np.random.default_rng(11)
    table = pd.DataFrame({name: rng.integers(0, 5, ROW_COUNT) for name in "abc"})
    table["length"] = rng.normal(size=ROW_COUNT)
    table["cents"] = rng.choice(10**7, ROW_COUNT, replace=False)
    table["y"] = np.where(rng.random(ROW_COUNT) < 0.1 * (table.a + 1), "common", "usual")
    return table, rng


def make_normal_table(row_count, column_count, positive_share=0):
    rng = np.random.default_rng(7)
    table = pd.DataFrame(rng.normal(size=(row_count, column_count)).round(3)).add_prefix("x")
    return table.assign(y=rng.random(row_count) < positive_share), rng


@pytest.fixture(scope="module")
def valid_build():
    table, _ = make_mixed_table()
    table["row"] = table.index + 1000
    table["reference"] = [f"R-{n:x}" for n in table.cents]
    table["order_id"] = table.cents * 3
    table["moment"] = pd.to_datetime(table.cents, unit="s")
    table["same"] = 7
    # Identifiers are recognised although 5% of their values repeat.
    identifiers = ["row", "reference", "order_id"]
    table.loc[:199, identifiers] = table.loc[200:399, identifiers].to_numpy()
    return build_findings(table.sort_values("y"), "feature_information")


@pytest.mark.parametrize(
    "model", [*DETECTORS, "headroom_split_optimism", "headroom_prediction_errors"]
)
def test_every_detector_has_the_shared_schema_and_is_in_the_union(valid_build, model):
    columns = valid_build.sql(f"describe {model}")
    types = columns.column_type.str.partition("(")[0]
    assert list(zip(columns.column_name, types, strict=True)) == [
        ("kind", "VARCHAR"),
        ("detector", "VARCHAR"),
        ("feature_id", "INTEGER"),
        ("other_feature_id", "INTEGER"),
        ("details", "STRUCT"),
    ]
    union = parse_project().nodes["model.headroom.headroom_issue_status"]
    assert f"model.headroom.{model}" in union.depends_on.nodes


@pytest.mark.parametrize("model", DETECTORS)
def test_every_detector_has_a_message_under_its_own_name(model):
    manifest, name = parse_project(), model.removeprefix("headroom_")
    assert f"'{name}' as detector" in manifest.nodes[f"model.headroom.{model}"].raw_code
    assert f"'{name}'" in manifest.macros["macro.headroom.headroom_format_issue_message"].macro_sql


def test_a_valid_table_has_no_false_positive(valid_build):
    assert set(valid_build["findings"].kind) == {"identifier", "constant"}
    assert list_urgent_findings(valid_build) == []


def test_identifiers_are_excluded_and_constants_are_reported(valid_build):
    assert set(get_messages(valid_build, "identifier")) == {"row", "reference", "order_id"}
    assert set(get_messages(valid_build, "constant")) == {"same"}
    assert set(valid_build["run"].features[0]) == {*"abc", "length", "cents", "moment", "same"}
    assert valid_build["feature_information"].set_index("feature").bits["same"] == 0


@pytest.fixture(scope="module")
def leaking_build():
    """Five kinds of leak of a class with 30% of the records, and of one with 1%."""
    table, rng = make_mixed_table()
    table.loc[rng.random(ROW_COUNT) < 0.01, "y"] = "rare"
    for label in ("common", "rare"):
        is_class = table.y == label
        notes = pd.Series(table.index).map("note {}".format).where(is_class)
        is_sued = is_class & (rng.random(ROW_COUNT) < 0.5)
        table[f"{label}_multiple"] = 3 * is_class
        table[f"{label}_amount"] = rng.random(ROW_COUNT) + is_class
        table[f"{label}_status"] = np.where(is_sued, "sued", table.b.astype(str))
        table[f"{label}_note"] = notes
        table[f"{label}_cause"] = notes.where(rng.random(ROW_COUNT) < 0.5)
    table["it's"] = table.y == "usual"
    table["row"] = rng.permutation(ROW_COUNT) + 1000
    return build_findings(table, features=list(table.columns.drop("y")), checked=" IT'S ")


def test_single_features_that_leak_a_class_are_reported(leaking_build):
    messages = get_messages(leaking_build, "leak")
    names = ["multiple", "amount", "status", "note", "cause"]
    expected = {f"{label}_{name}" for label in ("common", "rare") for name in names}
    assert set(messages) == expected | {"it's"}
    assert '"rare" (when it is "sued"). Is it known at prediction time?' in messages["rare_status"]
    assert '"common" (when it is not blank)' in messages["common_cause"]


def test_a_checked_feature_is_listed_but_not_urgent(leaking_build):
    leaks = leaking_build["findings"].query("kind == 'leak'")
    assert list(leaks.feature[~leaks.is_urgent]) == ["it's"]


def test_a_requested_identifier_is_used_and_reported(leaking_build):
    assert "row" in leaking_build["run"].features[0]
    assert "It is a feature" in get_messages(leaking_build, "identifier")["row"]


@pytest.mark.parametrize(
    ("formula", "pair_share", "noise_count"), [("distance", 0.3, 0), ("ratio", 0.01, 100)]
)
def test_pairs_of_features_that_leak_a_class_are_reported(formula, pair_share, noise_count):
    table, rng = make_normal_table(ROW_COUNT, 5)
    shares = [0.2, pair_share, 0.8 - pair_share]
    table["y"] = rng.choice(["late", "moved", "usual"], ROW_COUNT, p=shares)
    table["before"] = rng.integers(0, 4, ROW_COUNT)
    table["after"] = (table.before + (table.y == "moved")) % 4
    due, gap = rng.integers(1000, 30000, ROW_COUNT), rng.integers(1, 100, ROW_COUNT)
    paid = {
        "distance": due + (table.y == "late") * gap * rng.choice([-1, 1], ROW_COUNT),
        "ratio": due * (0.9 + np.where(table.y == "late", -gap, gap) / 2000),
    }
    noise = pd.DataFrame(rng.integers(0, 3, (ROW_COUNT, noise_count))).add_prefix("noise")
    built = build_findings(table.assign(due=due, paid=paid[formula]).join(noise), flag="late")
    assert list_urgent_findings(built) == [("leak", "after"), ("leak", "due")]
    messages = get_messages(built, "leak")
    assert 'together with "before" gives away the outcome "moved".' in messages["after"]
    assert f'"paid" gives away the outcome "late" (through their {formula})' in messages["due"]


def test_a_pair_that_two_detectors_find_is_one_finding():
    table, rng = make_normal_table(2000, 5, 0.2)
    due = rng.integers(0, 300, 2000)
    paid = due + np.where(table.y, -100, 100) + rng.integers(-1, 2, 2000)
    built = build_findings(table.assign(due=due, paid=paid))
    assert list_urgent_findings(built) == [("leak", "due")]
    expected = 'with "paid" gives away the outcome "false", "true" (through their difference). Are'
    assert get_messages(built, "leak")["due"].count(expected) == 1


def test_a_spike_and_a_class_code_are_leaks_but_extreme_values_are_not():
    table, rng = make_normal_table(ROW_COUNT, 1)
    table["y"] = rng.integers(0, 20, ROW_COUNT)
    table["pixel"] = (1.5 * rng.normal(size=ROW_COUNT) + 6 * (table.y == 4)).round().clip(-4, 8)
    is_reset = (table.y == 7) & (rng.random(ROW_COUNT) < 0.3)
    table["balance"] = table.x0.abs().add(1).mask(is_reset, 0)
    table["code"] = table.y.map("k{}".format)
    assert set(table.y[table.pixel == 8]) == {4}
    built = build_findings(table.assign(y=table.y.map("class {}".format)))
    assert list_urgent_findings(built) == [("leak", "balance"), ("leak", "code")]


@pytest.fixture(scope="module")
def entity_build():
    table, rng = make_normal_table(6000, 3)
    patient = np.arange(6000) // 150
    table["y"] = rng.permutation(40)[patient] < 20
    table["patient_id"], table["subject"] = patient, [f"S{n}" for n in patient]
    table["code"] = rng.permutation(40)[patient]
    table["store_id"] = rng.integers(0, 25, 6000) + 8 * table.y * (rng.random(6000) < 0.2)
    table["session"] = np.arange(6000) // 5 * 7919 % 100003
    table["device"] = table.session.map("D{}".format)
    return build_findings(table, checked=["Entity", "x2"], exclude="x2")


def test_small_and_large_entities_are_reported_and_stores_are_not(entity_build):
    messages = get_messages(entity_build, "entity")
    assert set(messages) == {"code", "patient_id", "subject", "session", "device"}
    assert "40 of its values repeat" in messages["subject"]
    assert all("If it marks no entity" in message for message in messages.values())


def test_a_checked_kind_is_listed_but_not_urgent(entity_build):
    assert set(entity_build["findings"].kind) == {"entity"}
    assert list_urgent_findings(entity_build) == []


def test_noisy_records_of_one_entity_are_reported_in_a_large_table():
    patients, rng = make_normal_table(3600, 8, 0.3)
    table = patients.loc[patients.index.repeat(5)]
    table.iloc[:, :8] += 0.1 * rng.normal(size=(len(table), 8))
    built = build_findings(table)
    assert list_urgent_findings(built) == [("entity", "")]
    assert "clusters of about 5 near copies" in get_messages(built, "entity")[""]


def test_discrete_near_duplicates_are_reported_without_an_entity_column():
    rng = np.random.default_rng(3)
    entities = pd.DataFrame(rng.integers(0, 5, (500, 8))).add_prefix("x")
    entities["y"] = rng.random(500) < 0.23
    built = build_findings(pd.concat([entities.assign(visit=visit) for visit in range(3)]))
    assert list_urgent_findings(built) == [("entity", "")]
    assert "clusters of about 3 near copies" in get_messages(built, "entity")[""]


@pytest.fixture(scope="module")
def wide_build():
    """A strong signal in 40 features, two tiny classes, and a value seen only in validation."""
    table, _ = make_normal_table(600, 40, 0.5)
    table.iloc[:, :40] += table.y.to_numpy()[:, None]
    table = table.assign(y=table.y.astype(str), level=table.index % 5, held=table.index < 120)
    table.loc[0, "y"], table.loc[[200, 201], "y"] = "single", "double"
    table.loc[1:5, "level"] = 99
    return build_findings(table, "summary information_by_size", held_out="held", shuffles=19)


def test_a_strong_signal_in_a_wide_table_is_not_an_entity(wide_build):
    assert list_urgent_findings(wide_build) == []


def test_tiny_classes_and_unseen_values_leave_no_result_undefined(wide_build):
    assert (wide_build["findings"].kind == "rare_class").sum() == 2
    assert wide_build["information_by_size"].bits[0] == 0
    assert wide_build["subset_information"].bits.notna().all()
    assert wide_build["summary"].statement.notna().all()


@pytest.mark.parametrize("decimals", [1, 6])
def test_interpolated_records_are_reported(decimals):
    table, rng = make_normal_table(2000, 8, 0.1)
    minority = table[table.y].iloc[:, :8].to_numpy()
    start = rng.integers(len(minority), size=1500)
    end = cdist(minority, minority).argsort(axis=1)[start, rng.integers(1, 6, 1500)]
    synthetic = minority[start] + rng.random((1500, 1)) * (minority[end] - minority[start])
    table = pd.concat([table, pd.DataFrame(synthetic).add_prefix("x").assign(y=True)])
    built = build_findings(table.round(decimals))
    assert list_urgent_findings(built) == [("duplicates", "")]
    assert '"true" look made up' in get_messages(built, "duplicates")[""]


def test_oversampled_records_are_reported_only_as_duplicates():
    table, _ = make_normal_table(2000, 4, 0.1)
    resampled = table[table.y].sample(1500, replace=True, random_state=0)
    built = build_findings(pd.concat([table, resampled]))
    assert list_urgent_findings(built) == [("duplicates", "")]
    assert "1,500 repeat another" in get_messages(built, "duplicates")[""]


def make_survey(row_count):
    rng = np.random.default_rng(8)
    table = pd.DataFrame(
        {"age": rng.integers(18, 80, row_count), "area": rng.integers(0, 16, row_count)}
    )
    return table.assign(y=rng.random(row_count) < table.age / 100), rng


def test_survey_weights_are_reported_as_duplicates():
    table, rng = make_survey(2000)
    built = build_findings(table.assign(w=rng.integers(300, 3000, 2000)), count="w")
    assert "Survey weights" in get_messages(built, "duplicates")[""]


def test_equal_records_whose_neighbours_agree_too_are_not_duplicates():
    table, rng = make_normal_table(ROW_COUNT, 4, 0.4)
    is_child = rng.random(ROW_COUNT) < 0.3
    child_values = -5 - rng.geometric(0.1, (is_child.sum(), 1))
    table.loc[is_child, "x0":"x3"] = np.repeat(child_values, 4, axis=1)
    table["y"] &= ~is_child
    assert table.duplicated().sum() > 1000
    assert get_messages(build_findings(table), "duplicates") == {}


@pytest.fixture(scope="module")
def dated_survey():
    """Large counts of independent records, with a positive rate that rises each year."""
    table, rng = make_survey(200_000)
    table["year"] = rng.integers(2011, 2021, len(table))
    table["y"] &= (table.area < 10) & (rng.random(len(table)) < (table.year - 2000) / 20)
    table["day"] = table.year.astype(str) + "-06-30"
    records = pd.concat([table, table.head(7).assign(day=None)]).drop(columns="year")
    return table, build_findings(records.assign(w=1), "summary", time="day", count="w")


def test_counts_of_independent_records_are_not_duplicates(dated_survey):
    assert get_messages(dated_survey[1], "duplicates") == {}


def test_time_validates_on_the_latest_records_and_shows_the_drift(dated_survey):
    table, built = dated_survey
    latest_count = (table.year >= 2019).sum()
    statement = built["summary"].set_index("topic").statement["time"]
    assert f"the latest {latest_count:,} records" in statement
    assert "missing for 7 records" in statement
    periods = built["periods"].query("outcome == 'true' and period > 1")
    np.testing.assert_allclose(periods.share, table.groupby("year").y.mean())
    assert list(periods.first_time[periods.validation_records > 0]) == ["2019-06-30", "2020-06-30"]
    assert built["run"].validation_records[0] == latest_count
    assert list(built["run"].features[0]) == ["age", "area"]


@pytest.fixture(scope="module")
def panel_build():
    rng = np.random.default_rng(4)
    sites = pd.DataFrame({"site": range(40), "y": rng.integers(0, 2, 40)})
    sites = sites.assign(manager=sites.site.map("M{}".format), town=sites.site // 2)
    table = sites.loc[sites.index.repeat(120)].assign(visit=np.tile(np.arange(120), 40))
    return build_findings(table, "summary guessing_accuracy", group="site", time="visit")


def test_attributes_of_a_few_large_groups_are_not_leaks_or_entities(panel_build):
    assert panel_build["findings"].empty


def test_a_group_stays_in_one_split_and_is_not_its_own_neighbour(panel_build):
    assert (panel_build["rule_scores"].records == 0).all()
    assert panel_build["neighbour_rates"].pairs[0] == 0
    assert panel_build["guessing_accuracy"].accuracy.isna().all()


def test_a_panel_is_split_by_entity_and_not_by_time(panel_build):
    run = panel_build["run"].iloc[0]
    assert run.validation_basis == "random"
    assert run.validation_records in range(4 * 120, 13 * 120, 120)
    assert panel_build["summary"].statement.str.contains("not on later records").any()
