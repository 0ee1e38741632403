"""Leaks through a sum of three or more columns."""

import numpy as np
import pandas as pd
import pytest

from tests.support.builds import build, build_tables

ROW_COUNT = 1500
PARTS = ["bank", "card", "cash"]


def make_payments():
    """Return parts of a payment and unrelated columns, the payment's total, and a generator."""
    rng = np.random.default_rng(0)
    total = rng.lognormal(8, 0.8, ROW_COUNT).round(2)
    shares = rng.dirichlet([2, 2, 2], ROW_COUNT)
    table = pd.DataFrame((total[:, None] * shares).round(2), columns=PARTS)
    noise = pd.DataFrame(rng.lognormal(5, 1, (ROW_COUNT, 8)).round(2)).add_prefix("noise")
    return table.join(noise), total, rng


def make_identity_with_exceptions():
    """A class has a shortfall or a surplus, and so have 2% of the other records."""
    table, total, rng = make_payments()
    y = rng.random(ROW_COUNT) < 0.3
    gap = rng.choice([-1, 1], ROW_COUNT) * rng.uniform(0.02, 0.3, ROW_COUNT)
    is_off = y | (rng.random(ROW_COUNT) < 0.02)
    return table.assign(due=(1.2 * total * (1 + is_off * gap)).round(2), y=y)


def make_threshold():
    table, _, rng = make_payments()
    table[PARTS] = rng.uniform(0, 1000, (ROW_COUNT, 3)).round(2)
    due = rng.uniform(500, 2500, ROW_COUNT).round(2)
    return table.assign(due=due, y=table[PARTS].sum(axis=1) < due)


def make_number_outcome():
    table, _, rng = make_payments()
    table[PARTS] = rng.integers(1, 8, (ROW_COUNT, 3))
    return table.assign(y=table[PARTS] @ [1.5, 2, -1])


def make_identity_in_every_class():
    table, total, rng = make_payments()
    return table.assign(due=total, y=np.log(total) + rng.normal(0, 0.5, ROW_COUNT) > 8)


def make_few_points_in_a_class():
    """The rare class is four entities, and any four points satisfy an identity of four columns."""
    table, _, _ = make_payments()
    y = np.arange(ROW_COUNT) < 200
    table.iloc[:200, :-1] = table.iloc[np.arange(200) % 4, :-1].to_numpy()
    return table.assign(y=y)


@pytest.mark.parametrize(
    ("make_table", "expected"),
    [
        (make_threshold, [[*PARTS, "due"]]),
        (make_number_outcome, [PARTS]),
        (make_identity_in_every_class, []),
        (make_few_points_in_a_class, []),
    ],
)
def test_only_a_sum_that_gives_the_outcome_away_is_a_leak(make_table, expected):
    built = build(make_table(), "+headroom_comparison_leaks", outcome="y")
    names = built.sql("select details.term_names from headroom_comparison_leaks").term_names
    assert [sorted(terms) for terms in names.dropna()] == expected


def test_an_identity_in_one_class_is_a_finding_that_any_of_its_columns_checks():
    settings = {"outcome": "y", "estimators": [], "shuffles": 0, "checked": ["cash"]}
    findings = build_tables(make_identity_with_exceptions(), "findings", **settings)["findings"]
    leak = findings.query("kind == 'leak'").squeeze()
    assert 'of "bank", "card", "cash", "due" gives away the outcome' in leak.message
    assert not leak.is_urgent
