"""Each counting result against pandas or SciPy, on seeded random tables."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.spatial.distance import cdist
from scipy.stats import entropy, sem
from sklearn.metrics import accuracy_score, balanced_accuracy_score, recall_score

from tests.support.builds import build, build_tables

COUNTING_ONLY = {"outcome": "y", "estimators": [], "shuffles": 0}


def make_random_table(seed, records, levels, classes):
    rng = np.random.default_rng(seed)
    codes = {f"x{i:02}": rng.integers(0, n, records) for i, n in enumerate(levels)}
    table = pd.DataFrame({name: [f"v{c}" if c else None for c in x] for name, x in codes.items()})
    random_labels = rng.choice(classes, records, p=rng.dirichlet(np.full(classes, 3)))
    signal_labels = (codes["x00"] + codes["x01"]) % classes
    table["y"] = [
        f"class {k}" for k in np.where(rng.random(records) < 0.3, signal_labels, random_labels)
    ]
    table["held"] = rng.random(records) < 0.25
    return table


SHAPES = {
    "two classes, dense": (1, 1500, [3, 4, 2, 5, 6], 2),
    # The feature with 70 levels has a bit plane of its own.
    "five classes, sparse, several words": (2, 900, [2, 2, 70] + [9] * 21, 5),
}
TABLES = """
    cells largest_mixed_cells accuracy_bounds accuracy_surface guessing_accuracy fano_bounds
    rule_scores flagging_sweep anchor_lifts feature_information information_by_size
"""


@pytest.fixture(scope="module", params=SHAPES)
def case(request):
    table = make_random_table(*SHAPES[request.param])
    duplicates = table.head(100).assign(y=table.y.tail(100).to_numpy(), held=~table.held)
    table = pd.concat([table, duplicates], ignore_index=True)
    built = build_tables(table, TABLES, held_out="held", **COUNTING_ONLY)
    features = [name for name in table if name.startswith("x")]
    table = table.fillna("blank")
    table["cell"] = table.groupby(features).ngroup()
    return table, features, built


def assert_close(actual, expected):
    np.testing.assert_allclose(np.asarray(actual, float), np.asarray(expected, float), atol=1e-9)


def compute_held_out_bits(table, features):
    key = table.groupby(list(features)).ngroup() if len(features) else pd.Series(0, table.index)
    training, validation = table[~table.held], table[table.held]
    prior = training.y.value_counts(normalize=True)
    counts = pd.crosstab(key[~table.held], training.y).reindex(key[table.held], fill_value=0)
    shrunk = (counts + 10 * prior).div(counts.sum(axis=1) + 10, axis=0)
    probabilities = shrunk.to_numpy()[
        np.arange(len(validation)), shrunk.columns.get_indexer(validation.y)
    ]
    return np.log2(probabilities / prior[validation.y].to_numpy()).mean()


def compute_fano_floor(bits, classes):
    if bits <= 0 or bits >= np.log2(classes):
        return 0 if bits <= 0 else 1 - 1 / classes

    def compute_excess_entropy(e):
        return entropy([e, 1 - e], base=2) + e * np.log2(classes - 1) - bits

    return brentq(compute_excess_entropy, 0, 1 - 1 / classes)


def test_cells(case):
    table, features, built = case
    expected = table.groupby(features).y.agg(["size", "nunique"])
    actual = {
        tuple(cell.features[name] or "blank" for name in features): (cell.records, cell.is_mixed)
        for cell in built["cells"].itertuples()
    }
    assert actual == {
        key: (size, class_count > 1) for key, size, class_count in expected.itertuples()
    }


def test_largest_mixed_cells(case):
    table, features, built = case
    cells = table.groupby("cell").y.agg(["size", "nunique"]).query("nunique > 1")
    rows = built["largest_mixed_cells"]
    assert list(rows.drop_duplicates("cell_id").records) == list(cells["size"].nlargest(20))
    counts = table.groupby([*features, "y"]).size()
    for row in rows.itertuples():
        key = (*(row.features[name] or "blank" for name in features), row.outcome)
        assert row.outcome_records == counts.get(key, 0)


def test_accuracy_bounds(case):
    table, _, built = case
    counts = pd.crosstab(table.cell, table.y)
    sizes = counts.sum(axis=1)
    min_sizes = {1, 2, 5, 10, 20, 50} | set(sizes + 1)
    expected = []
    for min_size in sorted(c for c in min_sizes if c <= sizes.max()):
        kept = counts[sizes >= min_size]
        records = kept.sum().sum()
        mixed = kept[(kept > 0).sum(axis=1) > 1].sum().sum()
        bound = kept.max(axis=1).sum() / records
        expected.append(
            [min_size, len(kept), records, records / len(table), bound, mixed / records]
        )
    assert_close(built["accuracy_bounds"], expected)


def test_rule_scores(case):
    table, _, built = case
    training, validation = table[~table.held], table[table.held]
    totals = training.y.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    counts = pd.crosstab(training.cell, training.y)[totals.index]
    seen = validation[validation.cell.isin(counts.index)]
    predictions = {
        "majority_class": [totals.index[0]] * len(seen),
        "cell_majority": counts.idxmax(axis=1)[seen.cell],
        "over_represented": (counts / totals).idxmax(axis=1)[seen.cell],
    }
    scores = built["rule_scores"]
    assert len(scores) == 3 * (2 + len(totals))
    for rule, prediction in predictions.items():
        rows = scores[scores.rule == rule]
        overall = [accuracy_score(seen.y, prediction), balanced_accuracy_score(seen.y, prediction)]
        recalls = recall_score(seen.y, prediction, average=None, labels=sorted(totals.index))
        assert_close(rows.value, [*overall, *recalls])
        by_class = seen.y.value_counts().sort_index()
        assert_close(rows.records, [len(seen), len(seen), *by_class])
        assert_close(rows.seen_share[2:], by_class / validation.y.value_counts().sort_index())


@pytest.mark.parametrize("basis", ["held_out", "hindsight"])
def test_flagging_sweep(case, basis):
    table, _, built = case
    flagged = table.y == table.y.value_counts().idxmin()
    train_mask, test_mask = (~table.held, table.held) if basis == "held_out" else (slice(None),) * 2
    rate = table.cell[test_mask].map(flagged[train_mask].groupby(table.cell).mean())
    expected = []
    for threshold in sorted(rate.dropna().unique(), reverse=True):
        hits = flagged[test_mask][rate >= threshold]
        recall = hits.sum() / flagged[test_mask].sum()
        expected.append([threshold, len(hits), hits.sum(), hits.mean(), recall])
    sweep = built["flagging_sweep"]
    assert_close(sweep[sweep.basis == basis].drop(columns=["basis", "cost"]), expected)


def test_neighbour_rates(case):
    table, features, built = case
    codes = table[features].apply(lambda column: pd.factorize(column)[0]).to_numpy()
    flagged = (table.y == table.y.value_counts().idxmin()).to_numpy()
    distances = np.rint(cdist(codes[flagged], codes, "hamming") * len(features)).astype(int)
    pairs = np.bincount(distances.ravel(), minlength=len(features) + 1)
    flag_pairs = np.bincount(distances[:, flagged].ravel(), minlength=len(features) + 1)
    pairs[0] -= flagged.sum()
    flag_pairs[0] -= flagged.sum()
    rates = built["neighbour_rates"]
    assert_close(
        rates[["distance", "pairs", "flag_pairs"]].T, [range(len(pairs)), pairs, flag_pairs]
    )
    assert_close(rates.lift, flag_pairs / np.where(pairs, pairs, np.nan) / flagged.mean())
    assert list(rates.is_reliable) == list(pairs * flagged.mean() >= 100)
    assert rates.is_exact.all()
    assert set(rates.anchors) == {flagged.sum()}


def test_anchor_lifts(case):
    table, features, built = case
    codes = table[features].apply(lambda column: pd.factorize(column)[0]).to_numpy()
    flagged = (table.y == table.y.value_counts().idxmin()).to_numpy()
    distances = np.rint(cdist(codes, codes, "hamming") * len(features))
    np.fill_diagonal(distances, -1)
    rows = built["anchor_lifts"]
    assert rows.distance[0] == built["neighbour_rates"].query("is_reliable").distance.min()
    for row in rows.itertuples():
        near = [others for others in distances[flagged] == row.distance if others.any()]
        lifts = [flagged[others].mean() / flagged.mean() for others in near]
        assert_close([row.anchors, row.lift], [len(lifts), np.mean(lifts)])
        assert row.standard_error == pytest.approx(sem(lifts, ddof=0), abs=1e-6)


def test_feature_information(case):
    table, features, built = case
    rows = built["feature_information"].set_index("feature").loc[features]
    assert_close(rows.bits, [compute_held_out_bits(table, [name]) for name in features])
    prior = table.y[~table.held].value_counts(normalize=True)
    assert_close(rows.uncertainty_share, rows.bits / -np.log2(prior[table.y[table.held]]).mean())
    assert_close(rows.distinct_values, table[features].nunique())
    assert_close(rows.mean_cell_size, len(table) / table[features].nunique())


def test_subset_information(case):
    table, features, built = case
    subsets = built["subset_information"]
    assert set(subsets["size"]) == set(range(min(20, len(features)) + 1)) | {len(features)}
    assert subsets.bits[0] == 0
    for row in subsets[1:].itertuples():
        sizes = table.groupby(list(row.features)).size()
        expected = [
            len(sizes),
            (sizes == 1).sum() / len(table),
            compute_held_out_bits(table, row.features),
        ]
        assert_close([row.cells, row.alone_share, row.bits], expected)


def test_information_by_size_averages_eight_nested_chains(case):
    table, _, built = case
    steps = built["subset_information"].explode("chains")
    assert steps.chains.nunique() == 8
    for _, chain in steps.groupby("chains"):
        sets = [set(features) for features in chain.features]
        assert all(smaller < larger for smaller, larger in itertools.pairwise(sets))
    columns = ["cells", "mean_cell_size", "alone_share", "bits"]
    expected = steps.assign(mean_cell_size=len(table) / steps.cells).groupby("size")[columns].mean()
    assert_close(built["information_by_size"][columns], expected)


def test_fano_bounds(case):
    table, features, built = case
    counts = pd.crosstab(table.cell, table.y)
    sizes, within = counts.sum(axis=1), entropy(counts, base=2, axis=1)
    prior = table.y[~table.held].value_counts(normalize=True)
    bits = [
        entropy(counts.sum(), base=2),
        np.average(within, weights=sizes),
        np.average(within, weights=sizes * (sizes > 1)),
        -np.log2(prior[table.y[table.held]]).mean() - compute_held_out_bits(table, features),
    ]
    rows = built["fano_bounds"]
    assert_close(rows.bits, bits)
    assert_close(rows.error_floor, [compute_fano_floor(b, table.y.nunique()) for b in bits])
    assert_close(rows.records, [len(table), len(table), sizes[sizes > 1].sum(), table.held.sum()])
    assert list(rows.is_bound) == [False, True, True, False]


def test_guessing_accuracy(case):
    table, _, built = case
    counts = pd.crosstab(table.cell, table.y)
    counts = counts[counts.sum(axis=1) > 1]
    n = counts.sum(axis=1)
    matching = np.average((counts * (counts - 1)).sum(axis=1) / (n * (n - 1)), weights=n)
    expected = [[matching, n.sum()], [counts.max(axis=1).sum() / n.sum(), n.sum()]]
    assert_close(built["guessing_accuracy"][["accuracy", "records"]], expected)


def test_accuracy_surface(case):
    surface = case[2]["accuracy_surface"]
    p, q = surface.true_probability, surface.guessed_probability
    assert len(surface) == p.nunique() * q.nunique() == 41**2
    assert_close(surface.accuracy, (2 * p - 1) * q + 1 - p)
    assert_close(
        surface.best_accuracy, surface.groupby("true_probability").accuracy.transform("max")
    )


def build_statements(table, **settings):
    return build(table, **COUNTING_ONLY, **settings)["summary"].set_index("topic").statement


def test_a_signal_in_few_entities_is_named_and_noise_is_not():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"y": np.arange(120) % 2, "noise": rng.integers(0, 3, 120)})
    table["signal"] = table.y ^ (np.arange(120) % 7 == 0)
    table["held"] = np.arange(120) < 22
    table = table.loc[table.index.repeat(10)].reset_index(names="person")
    statements = build_statements(table, group="person", held_out="held")
    assert '"signal"' in statements["features"]
    assert '"noise"' not in statements["features"]


def test_the_stated_hindsight_bound_is_never_rounded_to_all_records():
    table = pd.DataFrame({"x": np.arange(5000) / 7, "y": np.arange(5000) % 2})
    duplicates = table.head(100).assign(y=lambda rows: rows.y ^ (rows.index == 0))
    statements = build_statements(pd.concat([table, duplicates]))
    assert "more than 99.99% of these" in statements["hindsight"]
    # Too few validation records have a duplicate for a statement about the lookup.
    assert "lookup" not in statements
