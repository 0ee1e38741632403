"""The options, the decision and the targets, as the user reads them."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.support.builds import build, build_tables
from tests.support.class_tables import draw_table

SETTINGS = {"outcome": "y", "flag": "yes", "shuffles": 0, "estimators": ["xgboost"]}


def sample_labels(rng, probabilities):
    return np.where(rng.random(len(probabilities)) < probabilities, "yes", "no")


@pytest.fixture(scope="module")
def checkerboard():
    """A table of 8,000 records, its settings, and the Brier skill of training on all of them."""
    table = draw_table("checkerboard", 8_000, seed=1)
    settings = SETTINGS | table.settings | {"metric": "brier_skill"}
    ceilings = build_tables(table.records, "ceilings", **settings)["ceilings"]
    return table, settings, ceilings.set_index("metric").achieved["brier_skill"]


def test_the_forecast_of_a_rising_curve_contains_the_gain_from_doubling(checkerboard):
    table, settings, full_skill = checkerboard
    target = {"brier_skill": table.best["brier_skill"] - 0.05, "accuracy": 0.5, "log_loss": 0}
    built = build_tables(table.records[:4_000], "summary options", **settings, target=target)
    decision = built["decisions"].iloc[0]
    assert (decision.decision, decision.is_close) == ("collect_more_records", False)
    assert 4_000 < decision.records_needed < 8_000
    assert re.match(r"Collect more records\. .* Aim for about 4", built.get_answer())
    tenfold = built["options"].query("option == 'tenfold_records' and metric == 'brier_skill'")
    gain, low, high = tenfold[["gain", "gain_low", "gain_high"]].iloc[0]
    assert f"would add about {gain:.3f} ({low:.3f} to {high:.3f})." in built.get_answer()

    doubled = (
        built["options"].query("option == 'double_records' and metric == 'brier_skill'").iloc[0]
    )
    assert 0 < doubled.gain_low < full_skill - doubled.from_score < doubled.gain_high < 0.15

    # A pretrained model may lead the reference model by what three times the records would gain.
    better = built["options"].query("option == 'better_model' and metric == 'brier_skill'").iloc[0]
    assert doubled.gain_high < better.gain_high < better.gain + high

    targets = built["targets"].set_index("metric")
    assert targets.status.to_dict() == {
        "accuracy": "reached",
        "brier_skill": "undecided",
        "log_loss": "out_of_reach",
    }
    assert targets.records_needed["accuracy"] == 4_000
    assert (
        4_000 < targets.records_needed_low["brier_skill"] <= targets.records_needed["brier_skill"]
    )
    assert pd.isna(targets.records_needed["log_loss"])


def test_records_outside_the_fits_sample_are_a_reason_to_keep_modelling(checkerboard):
    table, settings, full_skill = checkerboard
    target = {"brier_skill": table.best["brier_skill"] - 0.13}
    built = build(table.records, **settings, target=target, budgets={"curve_rows": 4000})
    assert built["decisions"].reason[0] == "unused_records"
    [about_target] = built.get_statements("target")
    assert "than plain boosting, trained on all your records, would" in built.get_answer()
    assert about_target.endswith(
        "A model that learns from all your records would probably meet it."
    )
    assert "learned from a sample, so" in built.database.with_suffix(".html").read_text("utf-8")
    assert built["options"].query("option == 'tenfold_records'").eval("gain < gain_high").all()

    unused = built["record_forecasts"].query("multiple == 1 and metric == 'brier_skill'")
    gain = full_skill - built["ceilings"].set_index("metric").achieved["brier_skill"]
    assert 0.01 < unused.gain_low.item() < gain < unused.gain_high.item()


def test_candidate_gains_are_given_together_and_singly_as_true_positives():
    """`good` raises P("yes") from 0.1 to 0.7, and so the recall at 10% from 0.1 to 7 / 22."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.choice(list("pq"), 4000), "noise": rng.normal(size=4000)})
    table["good"] = rng.random(4000) < 0.2
    table["y"] = sample_labels(rng, 0.1 + 0.6 * table.good)
    built = build_tables(
        table, "summary options", **SETTINGS, candidates=["noise", "good"], metric="recall_at_share"
    )
    assert list(built["run"].features[0]) == ["x"]
    options = built["options"].query(
        "option == 'candidate_columns' and metric == 'recall_at_share'"
    )
    options = options.set_index(options["columns"].map(" ".join))
    assert list(options.index) == ["good noise", "good", "noise"]
    for columns, gain in {
        "good noise": 0.07 / 0.22 - 0.1,
        "good": 0.07 / 0.22 - 0.1,
        "noise": 0,
    }.items():
        assert options.gain_low[columns] <= gain <= options.gain_high[columns] < gain + 0.07
    assert built["decisions"].reason[0] == "candidates"
    opening = built.get_answer()
    assert opening.startswith("Collect the candidate columns.")
    assert f'of the {(table.y == "yes").sum()} "yes" records by flagging 10% of all' in opening
    assert 'Adding "good", "noise" would add about ' in opening


def test_a_deterministic_rule_is_solved_and_its_duplicates_are_not_copies():
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(3_000, 8))).add_prefix("x")
    table["y"] = np.where(table.sum(axis=1) % 2, "yes", "no")
    built = build_tables(table, "decisions", **SETTINGS | {"estimators": []})
    assert list(built["decisions"].decision) == ["stop"]


def test_copies_come_before_the_decision_and_do_not_raise_the_score():
    table = draw_table("copied_records", 6_000, seed=1)
    built = build_tables(table.records, "summary", **SETTINGS | table.settings)
    assert list(built["summary"].topic[:2]) == ["warning", "decision"]
    assert built["ceilings"].achieved[0] < table.best["accuracy"] + 0.02
    assert built["decisions"].decision[0] == "check_the_data"


def test_entities_and_drift_open_the_summary_with_both_scores():
    rng = np.random.default_rng(0)
    patient, day = rng.integers(300, size=4000), rng.integers(30, size=4000)
    table = pd.DataFrame({"patient_id": patient, "x": rng.normal(size=4000)})
    by_patient = table.assign(y=sample_labels(rng, np.full(300, 0.5))[patient])
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D")
    by_day = table[["x"]].assign(
        date=dates, y=sample_labels(rng, 0.1 + 0.8 * rng.integers(2, size=30)[day])
    )
    for records, kind, setting in [(by_patient, "entity", "group"), (by_day, "drift", "time")]:
        built = build_tables(records, "summary", **SETTINGS, metric="accuracy")
        first, second = built["summary"].statement[:2]
        random_split_score, separated_split_score = map(float, re.findall(r"([\d.]+)%", first))
        assert built["findings"].kind[0] == kind
        assert random_split_score > 85
        assert separated_split_score < 80
        assert second.startswith("Check the data.")
        assert f"headroom_{setting}" in second


def test_a_date_without_drift_raises_no_finding_and_an_unusable_column_does():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.integers(2, size=2000)})
    table["y"] = sample_labels(rng, 0.2 + 0.6 * table.x)
    table["date"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(99, size=2000), "D")
    table["note"] = [f"Ann <ann{n}@example.com>" for n in rng.permutation(2000)]
    findings = build_tables(table, "findings", **SETTINGS)["findings"]
    assert "drift" not in set(findings.kind)
    assert list(findings.query("is_urgent").kind) == ["left_out"]


def test_time_sampling_and_a_checked_unusable_column_are_stated():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(7, size=(20_000, 5)), columns=[*"abcd", "year"])
    settings = {"time": "year", "estimators": [], "budgets": {"ceiling_terms": 40_000}}
    table["y"] = sample_labels(rng, table.a / 10 + 0.1)
    table["note"] = [f"Ann <ann{n}@example.com>" for n in rng.permutation(len(table))]
    built = build_tables(table, "summary", **SETTINGS | settings, checked=["note"])
    assert 'This answer leaves out "note".' in built.get_answer()
    assert built["decisions"].decision[0] == "cannot_tell"
    assert "after learning from earlier records" in built.get_answer()
    assert built["summary"].statement.str.contains("better modelling alone cannot close").any()
    assert built["findings"].query("kind == 'sampled'").message.str.contains("ceiling").any()


def test_with_time_the_latest_records_score_is_in_the_opening():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.integers(2, size=1000), "year": np.arange(1000) // 200})
    table["y"] = np.where(table.x == (table.year == 4), "yes", "no")
    built = build_tables(table, "summary", **SETTINGS, time="year", metric="accuracy")
    opening = built.get_answer()
    assert "reference model gets an accuracy of 0%" in opening
    assert 'on the latest 200 records ("year" is 4)' in opening
    assert 'averages 100% before "year" reaches 4, and 0% from then on.' in opening
    assert opening.count("With random folds") == 1


def test_few_entities_need_more_records_however_many_rows_they_have():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(8, size=(2000, 3)), columns=["x", "shop", "y"])
    built = build_tables(table, "summary", **SETTINGS | {"flag": None}, group="shop")
    assert built["decisions"].reason[0] == "few_records"
    assert built["decisions"].records_needed[0] == pytest.approx(2000 * 50 / 8, rel=0.05)
    assert "rests on under 50 entities" in built["summary"].statement[0]
