"""The printed summary: its length, its order and its metric, with every optional input at once."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.support.builds import TEMP_DIRECTORY, build

MAX_WORDS = 200
ROW_COUNT = 900


def make_long_name(name):
    """Return a column name of over 60 words, some of them split by a no-break space."""
    return "How likely\N{NO-BREAK SPACE}is it, " * 15 + name


@cache
def build_every_input(has_warnings):
    """Time, costs, two targets, predictions, three related tables and a partly filled candidate."""
    rng = np.random.default_rng(0)
    x, pilot = rng.normal(size=(2, ROW_COUNT))
    key, effects = rng.integers(ROW_COUNT // 2, size=ROW_COUNT), rng.normal(size=ROW_COUNT // 2)
    is_flagged = rng.random(ROW_COUNT) < expit(x + pilot + effects[key] - 1)
    table = pd.DataFrame({"x": x, "key": key, "guess": expit(x / 3 - 1)})
    table["y"] = np.where(is_flagged, flag := make_long_name("yes"), "no")
    table[time := make_long_name("day")] = np.arange(ROW_COUNT) // 10
    table[candidate := make_long_name("pilot")] = np.where(key % 2, pilot, np.nan)
    if has_warnings:
        for index in range(5):
            is_revealed = is_flagged & (rng.random(ROW_COUNT) < 0.95)
            table[make_long_name(f"leak {index}")] = np.where(is_revealed, "paid", "none")
        table = table.assign(guess=1 - table.guess)
    related = {}
    for name, values in {"useful": effects, "shuffled": effects[::-1], "flat": effects * 0}.items():
        path = f"{TEMP_DIRECTORY.name}/summary_{name}.parquet"
        pd.DataFrame({"key": range(len(values)), "value": values}).to_parquet(path)
        related[name] = {"records": path, "key": "key"}
    return build(
        table,
        outcome="y",
        exclude=["key"],
        time=time,
        costs={"false_negative": 50, "false_positive": 30},
        target={"cost": 7, "roc_auc": 0.8},
        predictions={flag: "guess"},
        candidates=[candidate],
        related=related,
        estimators=["logistic_regression"],
        shuffles=0,
    )


@pytest.mark.parametrize("has_warnings", [False, True])
def test_the_printed_summary_is_the_answer_section_and_keeps_its_core_in_200_words(has_warnings):
    built = build_every_input(has_warnings=has_warnings)
    summary = built["summary"]
    printed_words = built.output.split()
    assert printed_words[:-5] == built.get_answer().split()
    assert len(printed_words) <= MAX_WORDS
    # The limit is binding: a statement that is otherwise printed is left to the table.
    assert "detail" in set(summary.query("topic == 'target'").section)
    core_topics = ["decision", "score", "option", "limit"]
    expected_topics = ["warning", "decision", "score"] if has_warnings else core_topics
    printed_topics = summary.query("section == 'answer'").topic.unique()
    assert [topic for topic in printed_topics if topic in expected_topics] == expected_topics
    assert set(summary.query("topic in ('table', 'features')").section) == {"evidence"}


def test_warnings_are_counted_and_the_first_of_each_kind_comes_first():
    built = build_every_input(has_warnings=True)
    warnings = built.get_statements("warning")
    warning_count = built["findings"].eval("is_urgent or kind == 'predictions'").sum()
    assert warning_count > len(warnings) == 5
    assert warnings[0].startswith(f'Warning 1 of {warning_count}: "How likely is …leak 0" gives')
    assert built.get_statements("decision")[0].endswith('…leak 0" in headroom_checked.')
    assert built["findings"].message.str.contains(make_long_name("leak 0")).any()


def test_the_options_are_in_order_of_gain_and_in_the_users_metric():
    built = build_every_input(has_warnings=False)
    options = built.get_statements("option")
    # The last figure of a partly filled candidate is the gain from filling it.
    gains = [max(map(float, ["0", *re.findall(r"about ([\d.]+)", text)])) for text in options]
    assert gains == sorted(gains, reverse=True)
    assert len(set(gains)) > 3
    assert all("would save" in text for text in options)
    [better_model] = [text for text in options if text.startswith("A better model than yours")]
    assert better_model.endswith("Headroom fitted no pretrained model.")
    statements = built["summary"].query("topic in ('score', 'audit', 'ceiling', 'estimators')")
    assert not statements.statement.str.contains("accuracy|Brier").any()


def test_the_completeness_lies_within_its_interval():
    audit = build_every_input(has_warnings=False)["model_audit"]
    assert audit.query("completeness_low > completeness or completeness > completeness_high").empty
