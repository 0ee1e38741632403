"""A row order that is time raises a finding. Any other order does not, and none moves a figure."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.support.builds import build, build_tables
from tests.support.row_orders import DETECTOR, detect_in_orders, iter_harmless_orders
from tests.support.serial_tables import (
    draw_category_log,
    draw_log_with_counter,
    draw_sensor_log,
    draw_stable_machines,
)

ROW_COUNT = 1200
SETTINGS = {"outcome": "y", "estimators": ["xgboost"], "shuffles": 0}


@pytest.fixture(scope="module")
def sensor_log():
    return draw_sensor_log(np.random.default_rng(0), ROW_COUNT, run_length=30, coefficient=0.99)


@pytest.fixture(scope="module")
def ordered_build(sensor_log):
    return build_tables(sensor_log, "summary", **SETTINGS)


def get_drift_finding(built):
    [finding] = built["findings"].query("kind == 'drift'").itertuples()
    return finding


def parse_auc_scores(message):
    return [float(score) for score in re.findall(r"\b[01]\.\d{3}\b", message)]


def test_time_order_opens_the_summary_with_both_scores(ordered_build):
    finding, decision = ordered_build["summary"].statement[:2]
    random_score, block_score = parse_auc_scores(finding)
    achieved = ordered_build["ceilings"].set_index("metric").achieved["roc_auc"]
    assert random_score == pytest.approx(achieved, abs=0.001)
    assert random_score > 0.9
    assert block_score == pytest.approx(0.5, abs=0.15)
    assert "add the row number" in decision
    assert 'list "drift" in headroom_checked' in decision
    assert decision.startswith("Check the data.")


def test_the_blocks_are_the_quarters_of_the_table(ordered_build):
    blocks = ordered_build.sql("""
        select min(row_index) as first_index, max(row_index) as last_index, count(*) as row_count
        from (select fold_index, unnest(test_row_ids) as row_id from headroom_splits
              where split = 'row_blocks')
        join headroom_sample using (row_id) join headroom_leading_rows using (cell_id)
        group by fold_index order by fold_index
    """)
    assert blocks.to_numpy().tolist() == [[i, i + 299, 300] for i in range(0, ROW_COUNT, 300)]


def test_row_order_changes_no_other_fit_or_figure(sensor_log, ordered_build):
    shuffled_build = build_tables(sensor_log.sample(frac=1, random_state=0), "summary", **SETTINGS)
    assert shuffled_build["headroom_leading_rows"].empty
    assert "drift" not in set(shuffled_build["findings"].kind)
    for relation in [
        "headroom_fits where split <> 'row_blocks'",
        "headroom_fit_predictions semi join (from headroom_fits where split <> 'row_blocks')"
        " using (fit_id)",
        "ceilings",
        "headroom_option_gains",
    ]:
        query = f"from {relation} order by all"
        pd.testing.assert_frame_equal(ordered_build.sql(query), shuffled_build.sql(query))


def test_past_the_budget_both_scores_are_for_the_leading_rows(sensor_log):
    # The other rows have random outcomes, which lower the score of the whole table.
    other_rows = sensor_log.assign(x0=sensor_log.x0 + 10, y=np.arange(ROW_COUNT) % 2)
    table = pd.concat([sensor_log, other_rows])
    settings = {"budgets": {"ordered_rows": ROW_COUNT}, "checked": ["drift"]}
    built = build_tables(table, "findings", **SETTINGS | settings)
    finding = get_drift_finding(built)
    random_score, block_score = parse_auc_scores(finding.message)
    assert "of the first 1,200 rows" in finding.message
    assert random_score > 0.9
    assert block_score < 0.65
    assert not finding.is_urgent


def test_a_stable_signal_in_several_series_is_not_urgent():
    table = draw_stable_machines(np.random.default_rng(0), 2 * ROW_COUNT)
    built = build_tables(table, "issue_status", **SETTINGS)
    assert len(built[DETECTOR]) == 1
    assert not built["headroom_issue_status"].is_urgent.any()


def test_without_estimators_several_files_raise_the_suspicion(tmp_path):
    table = draw_log_with_counter(np.random.default_rng(0), ROW_COUNT)
    table.loc[::50, "y"] = None
    for start in range(0, ROW_COUNT, 400):
        table[start : start + 400].to_csv(tmp_path / f"part_{start:04}.csv", index=False)
    finding = get_drift_finding(build_tables(tmp_path, "findings", **SETTINGS | {"estimators": []}))
    assert finding.is_urgent
    assert "may be too good" in finding.message


def test_the_autocorrelations_match_those_of_the_ranks():
    table = draw_sensor_log(np.random.default_rng(1), 4000, 4, sensor_count=1, coefficient=0.7)
    [details] = detect_in_orders(table, {"stored": table.index}).values()
    assert details["outcome_autocorrelation"] == pytest.approx(table.y.autocorr(), abs=0.05)
    assert details["feature_autocorrelation"] == pytest.approx(table.x0.rank().autocorr(), abs=0.05)


def test_sorting_is_harmless_even_where_the_sort_keys_predict_the_outcome():
    rng = np.random.default_rng(0)
    table = draw_category_log(rng, ROW_COUNT, level_count=30)[["x0", "x1"]]
    effects = rng.normal(size=30)[table.x0.factorize()[0]]
    table["size"] = (effects + 0.3 * rng.normal(size=ROW_COUNT)).round(1)
    table["y"] = np.sin(5 * table["size"]) + effects + 0.1 * rng.normal(size=ROW_COUNT)
    table.loc[::9, "size"] = None
    table["x0"] = pd.to_datetime(table.x0.str[6:].astype(int), unit="D").astype(str)
    details_by_order = detect_in_orders(table, dict(iter_harmless_orders(table)))
    assert details_by_order == dict.fromkeys(details_by_order)


def test_a_group_is_enough_only_if_adjacent_rows_share_an_entity(sensor_log):
    entities = {"contiguous": np.arange(ROW_COUNT) // 100, "interleaved": np.arange(ROW_COUNT) % 12}
    detection_counts = {
        name: len(
            build(sensor_log.assign(unit=units), f"+{DETECTOR}", outcome="y", group="unit")[
                DETECTOR
            ]
        )
        for name, units in entities.items()
    }
    assert detection_counts == {"contiguous": 0, "interleaved": 1}


@pytest.mark.parametrize("setting", ["time", "held_out", "count"])
def test_the_rows_are_not_read_again_where_a_setting_makes_the_order_moot(sensor_log, setting):
    table = sensor_log.assign(extra=(sensor_log.index >= 900).astype(int))
    built = build(table, "+headroom_leading_rows", outcome="y", **{setting: "extra"})
    assert built["headroom_leading_rows"].empty
