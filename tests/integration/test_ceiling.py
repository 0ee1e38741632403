"""The ceiling against known Bayes-optimal scores and independent computations."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import logit
from sklearn import metrics

from tests.support.builds import build_tables
from tests.support.class_tables import compute_bayes_scores, draw_table

SLOPE_RATIOS = (0.7, 1.3)


def build_ceilings(records, tables="ceilings", **settings):
    """Return `ceilings` indexed by metric, and the build."""
    built = build_tables(records, tables, **{"outcome": "y", "estimators": ["xgboost"]} | settings)
    return built["ceilings"].set_index("metric"), built


def assert_contains(ceilings, bayes_scores):
    for metric, score in bayes_scores.items():
        assert ceilings.ceiling_low[metric] <= score <= ceilings.ceiling_high[metric], metric


def extrapolate_brier_skill(built):
    """Return the optimistic bound of docs/ceiling.md, from the scores of the learning curve."""
    is_skill = "metric = 'brier_skill' and is_overall"
    curve = built.sql(
        f"from headroom_scores join headroom_fits using (fit_id) where {is_skill}"
        " and split = 'folds' and learner = 'reference' order by halving_count"
    )
    errors = built.sql(
        f"from headroom_paired_differences where {is_skill} and fit_id = {curve.fit_id[0]}"
    ).set_index("comparison")["standard_error"]
    losses, margin = 1 - curve.value.to_numpy(), curve.margin[0]
    slope = np.log(losses[2] / losses[0]) / 2
    slope_margin = 1.96 * errors["two_doublings"] / 2 / losses[2]
    gains = np.diff(losses).clip(min=0) + errors["one_doubling"]
    future_slope = slope * np.clip(np.sqrt(gains[0] / gains[2]) * np.exp(slope), *SLOPE_RATIOS)
    estimate, bound = 1 - np.exp(-9 * np.array([future_slope, future_slope + slope_margin]))
    gap = losses[0] - margin
    combined_margin = np.hypot((1 - estimate) * margin, (bound - estimate) * gap)
    return curve.value[0] + estimate * losses[0] + combined_margin


@pytest.mark.parametrize(
    ("kind", "row_count", "learner", "max_width"),
    [
        ("gaussians_8", 4_000, "neural_network", 0.1),
        ("numbered_code", 4_000, "logistic_regression", 0.2),
        ("rare_class", 5_000, "logistic_regression", 0.02),
    ],
)
def test_the_learning_curve_gives_a_narrow_interval_around_the_bayes_score(
    kind, row_count, learner, max_width
):
    table = draw_table(kind, row_count, seed=1)
    ceilings, built = build_ceilings(table.records, seed=1, estimators=[learner], **table.settings)
    assert table.best.pop("recall_at_share") < ceilings.ceiling_high["recall_at_share"] + 0.002
    assert_contains(ceilings, table.best)
    assert (ceilings.ceiling_high - ceilings.ceiling_low)["accuracy"] < max_width
    assert ceilings.basis["brier_skill"] == "curve"
    if kind == "gaussians_8":
        expected = extrapolate_brier_skill(built)
        assert ceilings.ceiling_high["brier_skill"] == pytest.approx(expected, abs=1e-4)


def test_a_sparse_table_with_little_skill_has_only_the_hindsight_bound():
    table = draw_table("deep_interactions", 2_000, seed=1001)
    ceilings, _ = build_ceilings(table.records, seed=1001, **table.settings)
    assert_contains(ceilings, table.best)
    assert set(ceilings.reason) == {"sparse"}
    assert set(ceilings.basis) == {"hindsight"}


def test_duplicates_bound_the_gain_among_the_improbable_records_of_a_rare_class():
    table = draw_table("rare_cells", 20_000, seed=2006)
    ceilings, _ = build_ceilings(table.records, **table.settings)
    assert ceilings.basis["roc_auc"] == "twins"
    # The bound is 0.12 above the achieved AUC. It is within 0.002 of the Bayes score, on a side
    # that depends on the processor's rounding in XGBoost.
    assert table.best.pop("roc_auc") - 0.005 < ceilings.ceiling_high["roc_auc"] < 0.97
    assert_contains(ceilings, table.best)


def test_a_small_difference_of_large_columns_is_found():
    rng = np.random.default_rng(0)
    due = rng.lognormal(8, 1, 2_000)
    paid = due + rng.normal(0, 5, len(due))
    records = pd.DataFrame({"due": due, "paid": paid, "y": paid < due})
    accuracy = build_ceilings(records)[0].loc["accuracy"]
    assert accuracy.achieved > 0.99
    assert accuracy.ceiling_high == 1


def test_a_parity_that_boosting_misses_is_room_left():
    rng = np.random.default_rng(0)
    records = pd.DataFrame(rng.integers(0, 2, (10_000, 15))).add_prefix("x")
    records["y"] = (records.iloc[:, :11].sum(axis=1) + (rng.random(len(records)) < 0.1)) % 2
    accuracy = build_ceilings(records)[0].loc["accuracy"]
    assert accuracy.verdict == "room_left"
    assert accuracy.achieved < 0.7 < 0.9 < accuracy.ceiling_high


def test_bayes_scores_are_the_scores_of_the_true_probabilities():
    rng = np.random.default_rng(0)
    truth = rng.dirichlet([3, 1, 2], 200_000)
    y = rng.multinomial(1, truth).argmax(axis=1)
    shares = np.tile(truth.mean(axis=0), (len(y), 1))
    expected = [
        metrics.accuracy_score(y, truth.argmax(axis=1)),
        metrics.balanced_accuracy_score(y, (truth / shares).argmax(axis=1)),
        1 - metrics.brier_score_loss(y, truth) / metrics.brier_score_loss(y, shares),
        metrics.roc_auc_score(y == 1, truth[:, 1]),
        metrics.average_precision_score(y == 1, truth[:, 1]),
        (y[np.argsort(truth[:, 1])[-20_000:]] == 1).sum() / (y == 1).sum(),
        metrics.log_loss(y, truth),
    ]
    np.testing.assert_allclose(list(compute_bayes_scores(truth).values()), expected, atol=0.004)


@pytest.fixture(scope="module")
def flipped():
    """Three classes in 36 large cells, with 30% of the labels moved to another class."""
    table = draw_table("few_large_cells", 20_000, seed=4)
    rng = np.random.default_rng(0)
    labels, classes = pd.factorize(table.records.y)
    shift = rng.integers(1, 3, len(labels)) * (rng.random(len(labels)) < 0.3)
    records = table.records.assign(y=classes[(labels + shift) % 3])
    bayes_accuracy = 0.7 * table.best["accuracy"] + 0.3 / 2 * (1 - table.best["accuracy"])
    tables = "ceilings flagging_ceilings"
    return records, bayes_accuracy, *build_ceilings(records, tables, estimators=[], flag="c1")


def test_label_noise_moves_the_interval_to_the_noisy_bayes_accuracy(flipped):
    _, bayes_accuracy, ceilings, _ = flipped
    assert_contains(ceilings, {"accuracy": bayes_accuracy})
    assert (ceilings.ceiling_high - ceilings.ceiling_low)["accuracy"] < 0.02


def test_the_hindsight_bound_is_the_score_of_each_cells_class_shares(flipped):
    records, _, ceilings, built = flipped
    y_true = pd.get_dummies(records.y, dtype=float)
    shares = y_true.groupby([records.x0, records.x1, records.x2]).transform("mean")
    expected = [
        metrics.accuracy_score(records.y, shares.idxmax(axis=1)),
        metrics.balanced_accuracy_score(records.y, (shares / y_true.mean()).idxmax(axis=1)),
        metrics.r2_score(y_true, shares, multioutput="variance_weighted"),
        metrics.roc_auc_score(y_true.c1, shares.c1),
    ]
    hindsight = ceilings.hindsight_bound
    np.testing.assert_allclose(hindsight[:4], expected)
    assert hindsight["log_loss"] == pytest.approx(metrics.log_loss(records.y, shares))
    tied_precision = metrics.average_precision_score(y_true.c1, shares.c1)
    assert tied_precision < hindsight["average_precision"] < tied_precision + 0.03

    flagging = built["flagging_ceilings"]
    recalls = [0, *np.sort(shares.c1)[::-1].cumsum() / y_true.c1.sum()]
    expected_recalls = np.interp(flagging.flagged_share, np.linspace(0, 1, len(recalls)), recalls)
    np.testing.assert_allclose(flagging.hindsight_recall, expected_recalls, atol=1e-9)
    assert flagging.ceiling_recall.is_monotonic_increasing


def test_duplicates_measure_the_excess_risk_without_a_model():
    """Cells have a rate of 20% or 80%, so the Bayes-optimal Brier skill is 1 - 0.16 / 0.25."""
    rng = np.random.default_rng(0)
    cell = np.repeat(np.arange(6_000), 5)
    records = pd.DataFrame({"x": cell, "y": rng.random(len(cell)) < 0.2 + 0.6 * (cell % 2)})
    ceilings, _ = build_ceilings(records, estimators=[])
    assert ceilings.basis["brier_skill"] == "twins"
    assert (
        ceilings.achieved["brier_skill"] < 0.3 < 0.36 < ceilings.ceiling_high["brier_skill"] < 0.41
    )
    assert ceilings.achieved["accuracy"] > 0.7
    assert 0.8 < ceilings.ceiling_high["accuracy"] < 0.85


@pytest.fixture(scope="module")
def ten_billion():
    counts = np.array([3, 1, 1, 2, 2, 1]) * 10**9
    records = pd.DataFrame({"x": list("aabbcc"), "y": list("pqpqpq"), "n": counts})
    return build_ceilings(records, count="n")


def test_ten_billion_counted_records_determine_the_ceiling(ten_billion):
    ceilings, _ = ten_billion
    interval = [ceilings.ceiling_low["accuracy"], ceilings.ceiling_high["accuracy"]]
    np.testing.assert_allclose(interval, 0.7, atol=1e-4)
    assert set(ceilings.verdict) == {"at_the_limit"}


def test_simulated_models_have_the_accuracy_of_their_closed_forms(ten_billion):
    """No result table shows the simulations, which convert excess risk to every metric."""
    accuracies = ten_billion[1].sql(
        "pivot (select learner, signal_strength, value from headroom_scores join headroom_fits"
        " using (fit_id) where metric = 'accuracy' and signal_strength > 0)"
        " on learner using first(value)"
    )
    strength = accuracies[["signal_strength"]].to_numpy()
    prior, cell_shares = np.array([3 / 4, 2 / 3, 2 / 3]), [0.4, 0.3, 0.3]
    separation = np.sqrt(2) * 2 * strength / (1 - strength)
    offset = logit(prior) / separation
    gaussian = prior * stats.norm.cdf(separation / 2 + offset)
    gaussian += (1 - prior) * stats.norm.cdf(separation / 2 - offset)
    np.testing.assert_allclose(accuracies.gaussian_signal, gaussian @ cell_shares, atol=0.005)
    reduced_prior = (1 - strength) * prior
    mixture = prior * (reduced_prior + strength)
    mixture += (1 - prior) * np.maximum(reduced_prior, 1 - reduced_prior)
    np.testing.assert_allclose(accuracies.label_mixture, mixture @ cell_shares, atol=0.002)


def test_a_sample_of_cells_widens_the_interval_but_not_the_hindsight_bound():
    table = draw_table("gaussians_2", 20_000, seed=3)
    large_cell = pd.DataFrame({"x0": 0.0, "x1": 0.0, "y": ["c0", "c1"], "n": [18_000, 2_000]})
    records = pd.concat([table.records.assign(n=1), large_cell])
    ceilings, _ = build_ceilings(records, count="n", budgets={"ceiling_terms": 200_000})
    bayes_accuracy = (table.best["accuracy"] + 0.9) / 2
    assert_contains(ceilings, {"accuracy": bayes_accuracy})
    unsampled_margin = 1.96 * np.sqrt(bayes_accuracy * (1 - bayes_accuracy) / 40_000)
    # A sample that omitted or downweighted the large cell would have a far larger margin.
    assert 2 < (ceilings.achieved - ceilings.ceiling_low)["accuracy"] / unsampled_margin < 5
    assert ceilings.hindsight_bound["accuracy"] == pytest.approx(38_000 / 40_000)


def make_random_entities(rows_per_entity):
    """Return 2,000 entities with random labels, so the Bayes-optimal accuracy is 0.77."""
    rng = np.random.default_rng(0)
    records = pd.DataFrame(rng.integers(0, 6, (2_000, 8))).add_prefix("x")
    records["y"] = rng.random(2_000) < 0.23
    return records.loc[records.index.repeat(rows_per_entity)]


@pytest.mark.parametrize(
    "rows_per_entity",
    [1 + (np.arange(2_000) % 5 == 0), np.random.default_rng(0).geometric(0.4, 2_000)],
    ids=["a fifth twice", "any number"],
)
def test_copies_are_never_scored_as_new_records(rows_per_entity):
    ceilings, _ = build_ceilings(make_random_entities(rows_per_entity), estimators=[])
    assert ceilings.achieved["accuracy"] < 0.8
    assert ceilings.achieved["roc_auc"] < 0.55
    assert "room_left" not in set(ceilings.verdict)


def test_an_entity_counts_as_one_record_and_is_not_its_own_duplicate():
    records = make_random_entities(4).reset_index(names="person")
    records["visit"] = np.arange(len(records)) % 2
    ceilings, _ = build_ceilings(records, group="person")
    margin = (ceilings.achieved - ceilings.ceiling_low)["accuracy"]
    assert margin == pytest.approx(1.96 * np.sqrt(0.77 * 0.23 / 2_000), rel=0.2)
    assert "room_left" not in set(ceilings.verdict)
    assert "twins" not in set(ceilings.basis)
    assert_contains(
        ceilings, {"accuracy": 0.77, "balanced_accuracy": 0.5, "brier_skill": 0, "roc_auc": 0.5}
    )


def test_a_rule_that_boosting_nearly_learns_leaves_1_in_the_interval():
    table = pd.DataFrame(np.indices([5] * 6).reshape(6, -1).T).add_prefix("x")
    table["y"] = (table.x0 + table.x1 > 3) ^ (table.sum(axis=1) == 1)
    accuracy = build_ceilings(table)[0].loc["accuracy"]
    assert accuracy.achieved < accuracy.ceiling_high == 1


def test_a_samples_recall_never_exceeds_the_maximum_for_the_table():
    x = np.random.default_rng(0).normal(size=3000)
    table = pd.DataFrame({"x": x, "y": x > 0.3})
    settings = {"flag": True, "budgets": {"curve_rows": 400}}
    _, built = build_ceilings(table, "ceilings flagging_ceilings", **settings)
    flagging = built["flagging_ceilings"].query("flagged_share < 0.2")
    max_recall = flagging.flagged_share / table.y.mean()
    assert flagging.achieved_recall.between(0.9 * max_recall, max_recall + 1e-9).all()


def test_ten_records_and_a_class_of_one_decide_nothing():
    records = pd.DataFrame({"x": list("aabbccddea"), "y": list("ppqqpqpqpr")})
    ceilings, _ = build_ceilings(records)
    assert set(ceilings.reason) == {"few_records"}
    assert (ceilings.ceiling_high - ceilings.ceiling_low > 0.4).all()
