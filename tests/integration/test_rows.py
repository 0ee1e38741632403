"""`row_predictions`, `label_noise` and `segment_scores`, against independent computations."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics

import headroom
from tests.support.builds import BuildError, build, build_tables

PRIVATE = "zq7private"
FLIP_RATE = 0.12
QUICK = {"outcome": "y", "estimators": ["logistic_regression"], "shuffles": 0}


def make_orders(row_count=2400):
    """The class is a function of `size` in the "plain" shop, and of `item` in the "varied" one."""
    rng = np.random.default_rng(0)
    is_varied = rng.random(row_count) < 0.4
    size, item = rng.integers(6, size=row_count), rng.integers(300, size=row_count) * is_varied
    is_late = np.where(is_varied, (rng.random(300) < 0.4)[item], size > 3)
    is_flipped = rng.random(row_count) < FLIP_RATE
    orders = pd.DataFrame(
        {
            "key": [f"{PRIVATE}{row}" for row in rng.permutation(row_count)],
            "shop": np.where(is_varied, "varied", "plain"),
            "size": size,
            "item": [f"item {number}" for number in item],
            "region": rng.choice(["<b>{{ north }}'", "south", None], row_count),
            "y": np.where(is_late ^ is_flipped, "late", "punctual"),
            "p": expit(size - 3.5 + rng.normal(size=row_count)).round(3),
        }
    )
    orders.loc[10:15, "region"] = ["x", "x", "x", "y", "y", "y"]
    orders.loc[0, "y"] = None
    orders.loc[1, "key"] = None
    orders.loc[2, "key"] = orders.key[3]
    return orders, is_flipped


@pytest.fixture(scope="module")
def orders():
    table, is_flipped = make_orders()
    segments = {"segments": ["shop", "region"], "exclude": "region"}
    built = build(table, id="key", predictions={"late": "p"}, metric="f1", **segments, **QUICK)
    rows = table.join(built["row_predictions"]).assign(is_flipped=is_flipped)
    return SimpleNamespace(
        built=built,
        rows=rows,
        scored=rows[rows.status == "scored"],
        report=built.database.with_suffix(".html").read_text("utf-8"),
    )


def get_achieved(built):
    return built["ceilings"].set_index("metric").achieved


def test_every_input_row_has_one_row_with_its_id_and_outcome(orders):
    rows = orders.rows
    assert len(orders.built["row_predictions"]) == len(rows)
    assert rows.id.fillna("").equals(rows.key.fillna(""))
    assert rows.outcome.fillna("").equals(rows.y.fillna(""))
    assert list(rows.status[:4]) == ["no_outcome", "scored", "scored", "scored"]
    assert rows.loc[0, ["prediction", "flag_probability", "loss", "label_error_score"]].isna().all()


def test_scores_recomputed_from_the_rows_equal_the_achieved_scores(orders):
    rows = orders.scored
    is_late = rows.outcome == "late"
    expected = {
        "f1": metrics.f1_score(is_late, rows.prediction == "late"),
        "roc_auc": metrics.roc_auc_score(is_late, rows.flag_probability),
        "log_loss": metrics.log_loss(is_late, rows.flag_probability),
    }
    assert get_achieved(orders.built)[list(expected)].to_dict() == pytest.approx(expected, abs=1e-6)
    assert rows.loss.mean() == pytest.approx(expected["log_loss"], abs=1e-6)


def test_flipped_labels_have_the_highest_scores_and_their_share_is_bounded(orders):
    rows = orders.scored
    assert metrics.average_precision_score(rows.is_flipped, rows.label_error_score) > 0.7
    [noise] = orders.built["label_noise"].itertuples()
    assert noise.max_error_rate == pytest.approx(FLIP_RATE, abs=0.03)
    assert FLIP_RATE < noise.max_error_rate_high < FLIP_RATE + 0.06


def test_the_summary_and_the_report_point_to_the_labels_and_the_hard_segment(orders):
    rate = orders.built["label_noise"].max_error_rate.item()
    assert f"Up to about {rate:.0%} of the labels may be wrong" in orders.built.get_answer()
    assert "Check the rows with the highest label_error_score" in orders.built.get_answer()
    [statement] = orders.built.get_statements("segments")
    assert statement.startswith('Where "shop" is "varied", ')
    assert 'would help most where "shop" is "varied"' in statement
    assert '<section id="labels">' in orders.report
    assert "&lt;b&gt;{{ north }}" in orders.report
    assert "<b>{{ north }}" not in orders.report


def test_no_id_is_in_the_report_or_in_another_result(orders):
    assert PRIVATE not in orders.report
    names = orders.built.sql("select table_name from duckdb_tables() where schema_name = 'main'")
    query = " union all ".join(
        f"select distinct '{name}' as name from main.{name} t where t::varchar like '%{PRIVATE}%'"
        for name in names.table_name
    )
    assert list(orders.built.sql(query).name) == ["row_predictions"]


def test_the_scores_of_a_features_segments_equal_those_of_their_rows(orders):
    segments = orders.built["segment_scores"].query("feature == 'shop'").set_index("value")
    for value, rows in orders.scored.groupby("shop"):
        segment = segments.loc[value]
        assert segment.records == len(rows)
        f1 = metrics.f1_score(rows.y == "late", rows.prediction == "late")
        assert segment.achieved == pytest.approx(f1)
        assert segment.loss_share == pytest.approx(rows.loss.sum() / orders.scored.loss.sum())


def test_an_excluded_column_has_segments_and_its_rare_values_are_pooled(orders):
    segments = orders.built["segment_scores"].query("feature == 'region'")
    regions = orders.scored.region.replace(["x", "y"], "other values").fillna("blank")
    actual = segments.set_index(segments.value.fillna("blank")).records.to_dict()
    assert actual == regions.value_counts().to_dict()
    assert segments.loss_share.sum() == pytest.approx(1)
    assert "region" not in orders.built["run"].features[0]


def test_more_records_help_only_the_segment_that_is_still_being_learned(orders):
    segments = orders.built["segment_scores"].set_index("value")
    assert segments.double_records_gain_low["varied"] > 0.01
    assert segments.double_records_gain["plain"] < 0.005


def test_a_sampled_table_of_entities_has_weights_that_give_the_achieved_scores(tmp_path):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"x": rng.normal(size=3000).round(3), "z": rng.integers(2, size=3000)})
    table["y"] = np.digitize(table.x + rng.normal(size=3000) / 2, [0.3, 1.4])
    table["key"] = [f"{row:05}" for row in range(3000)]
    table["customer"] = rng.integers(400, size=3000)
    table["guess"] = np.digitize(table.x + table.z, [0.3, 1.4])
    table.to_csv(path := tmp_path / "visits.csv", index=False)
    built = build_tables(
        path,
        "row_predictions segment_scores ceilings label_noise",
        id="key",
        group="customer",
        segments="z",
        exclude="z",
        predictions="guess",
        metric="balanced_accuracy",
        budgets={"curve_rows": 1500},
        **QUICK,
    )
    rows = table.merge(built["row_predictions"], left_on="key", right_on="id", validate="1:1")
    assert len(rows) == 3000
    assert set(rows.status) == {"scored", "not_sampled"}
    scored = rows[rows.status == "scored"]
    assert rows.prediction.count() == len(scored)
    expected = metrics.balanced_accuracy_score(
        scored.y, scored.prediction.astype(int), sample_weight=scored.weight
    )
    assert get_achieved(built)["balanced_accuracy"] == pytest.approx(expected)
    own_scores = [metrics.balanced_accuracy_score(z.y, z.guess) for _, z in table.groupby("z")]
    assert list(built["segment_scores"].model_score) == pytest.approx(own_scores, abs=0.03)
    assert own_scores[0] > own_scores[1] + 0.1
    # These labels are uncertain near the class boundaries, but none is wrong at random.
    assert built["label_noise"].max_error_rate.item() < 0.01
    assert not built["label_noise"].is_substantial.item()


def test_a_number_is_predicted_on_the_latest_rows_under_the_frames_index():
    rng = np.random.default_rng(2)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(100, size=600), "D")
    table = pd.DataFrame({"day": days, "x": rng.normal(size=600).round(2)})
    table["y"] = (3 * table.x + rng.exponential(size=600)).round(2)
    table["guess"] = 3 * table.x
    table.index = pd.date_range("2020-01-01", periods=600, freq="h")[rng.permutation(600)]
    settings = {"time": "day", "metric": "mae", "segments": "x", "predictions": "guess"}
    results = headroom.analyse(table, id=table.index, progress=False, **settings, **QUICK)
    rows = table.join(results["row_predictions"].set_index("id"), validate="1:1")
    assert rows.outcome.equals(rows.y)
    scored = rows[rows.status == "scored"]
    assert set(rows.status) == {"scored", "not_evaluated"}
    assert rows.day[rows.prediction.isna()].max() < scored.day.min()
    expected = metrics.mean_absolute_error(scored.y, scored.prediction)
    assert get_achieved(results)["mean_absolute_error"] == pytest.approx(expected)
    assert scored.loss.mean() == pytest.approx(expected)
    assert rows.label_error_score.isna().all()
    assert results["label_noise"].empty
    deciles = results["segment_scores"]
    assert len(deciles) == 10
    for decile in deciles.itertuples():
        members = scored[scored.x.between(*map(float, decile.value.split(" to ")))]
        assert decile.achieved == pytest.approx(members.loss.mean())
        assert decile.model_score == pytest.approx((members.y - members.guess).abs().mean())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"segments": "y"}, 'headroom_segments: "y" is already used for headroom_outcome'),
        ({"segments": "key", "exclude": "key"}, 'headroom_segments: "key" holds identifiers'),
    ],
)
def test_a_segment_column_that_would_disclose_rows_is_refused(settings, message):
    with pytest.raises(BuildError, match=message):
        build(make_orders(300)[0], "+headroom_features", outcome="y", **settings)
