"""Named groups, screening and partly filled columns of `headroom_candidates`."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from headroom.cli import build_parser, read_settings
from tests.support.builds import BuildError, build, build_tables

ROW_COUNT = 2500


@pytest.fixture(scope="module")
def priced():
    """`z` sorts last of eight groups, and a fifth of the records have `pilot`."""
    rng = np.random.default_rng(0)
    names = [*"abcdefgh", "pilot", "z"]
    table = pd.DataFrame(rng.normal(size=(ROW_COUNT, len(names))).round(1), columns=names)
    table["y"] = rng.random(ROW_COUNT) < expit(table.a + 2 * table.z + 2 * table.pilot)
    base_auc = roc_auc_score(table.y, table.a)
    true_gains = {
        "z": roc_auc_score(table.y, table.a + 2 * table.z) - base_auc,
        "pilot": roc_auc_score(table.y, table.a + 2 * table.pilot) - base_auc,
    }
    table["pilot"] = table.pilot.where(np.arange(ROW_COUNT) % 5 == 0)
    built = build_tables(
        table,
        "options decisions answer_statements",
        outcome="y",
        metric="roc_auc",
        estimators=["logistic_regression"],
        candidates=[*"bcdefg", "pilot", {"zone's {{ pair }}": ["h", "Z"]}],
    )
    return built, built["options"].query("metric == 'roc_auc'").set_index("name"), true_gains


def test_the_best_group_is_priced_and_named_though_it_is_listed_last(priced):
    built, options, true_gains = priced
    singles = options[options.index.notna()]
    best = singles.iloc[0]
    assert (len(singles), best.name, list(best["columns"])) == (5, "zone's {{ pair }}", ["h", "z"])
    assert best.gain_low < true_gains["z"] < best.gain_high
    assert built["decisions"].reason[0] == "candidates"
    statement = " ".join(built["headroom_answer_statements"].statement.dropna())
    assert '"zone\'s {{ pair }}"' in statement.split(" and 5 more would add")[0]


def test_a_partly_filled_column_is_also_priced_on_its_filled_rows(priced):
    built, options, true_gains = priced
    pilot = options.loc["pilot"]
    assert options.filled_gain.count() == 1
    assert pilot.filled_share == pytest.approx(0.2)
    assert pilot.gain_high < pilot.filled_gain_low < true_gains["pilot"] < pilot.filled_gain_high
    assert (
        built["headroom_answer_statements"].statement.str.contains("It is filled for 20.0%").any()
    )


@pytest.mark.parametrize(
    ("candidates", "message"),
    [({"bureau": []}, "named groups such as"), (["a", {"a": ["b"]}], 'two groups are named "a"')],
)
def test_an_invalid_group_is_refused(candidates, message):
    table = pd.DataFrame({"a": [1, 2], "b": [1, 2], "x": [1, 2], "y": ["p", "q"]})
    with pytest.raises(BuildError, match=message):
        build(table, "headroom_settings", outcome="y", candidates=candidates, estimators=[])


def test_the_command_tells_a_group_from_a_column_with_an_equals_sign():
    arguments = ["data.csv", "--candidates", "bureau=[score, debt]", "colour=red"]
    settings = read_settings(build_parser().parse_args(arguments))
    assert settings["candidates"] == [{"bureau": ["score", "debt"]}, "colour=red"]


def test_a_candidate_does_not_change_the_validation_records():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers([5, 50, 2], size=(600, 3)), columns=["a", "extra", "y"])
    excluded, priced = (
        build_tables(table, "cells", outcome="y", **{role: ["extra"]})["headroom_counts"]
        for role in ("exclude", "candidates")
    )
    pd.testing.assert_frame_equal(
        *(counts.set_index("count_id").sort_index() for counts in (excluded, priced))
    )
