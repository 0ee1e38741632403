"""Total rows are detected by their values, not by their label."""

import numpy as np
import pandas as pd
import pytest

from tests.support.reading import read_file


def generate_sales(count=60, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "shop": np.sort(rng.choice(["north", "south", "west"], count)),
            "amount": rng.uniform(5, 9000, count).round(2),
            "y": rng.integers(0, 2, count),
        }
    )


def build_total_row(records, label="All", how="sum", factor=1):
    aggregates = (records[["amount", "y"]].agg(how) * factor).round(2)
    return pd.DataFrame([{"shop": label, **aggregates}])


def add_subtotals(records, above=False):
    groups = [(group, build_total_row(group, name)) for name, group in records.groupby("shop")]
    return [part for group in groups for part in (group[::-1] if above else group)]


SALES = generate_sales()
LAYOUTS = {
    "no label": [SALES, build_total_row(SALES, "")],
    "another language": [SALES, build_total_row(SALES, "Gesamt")],
    "on top": [build_total_row(SALES), SALES],
    "sum and mean": [SALES, build_total_row(SALES), build_total_row(SALES, "Mean", "mean")],
    "and a deviation": [SALES, build_total_row(SALES), build_total_row(SALES, "SD", "std")],
    "count": [SALES, build_total_row(SALES, "n", "count")],
    "stale": [SALES, build_total_row(SALES, factor=1.2)],
    "a sum that is also a class": [SALES, build_total_row(SALES).assign(y=1)],
    "subtotals": add_subtotals(SALES),
    "subtotals and a total": [*add_subtotals(SALES), build_total_row(SALES)],
    "subtotals above": [*add_subtotals(SALES, above=True), build_total_row(SALES)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_totals_are_removed_and_counted(tmp_path, layout):
    frame = pd.concat(LAYOUTS[layout])
    table, rows = read_file(tmp_path, frame.to_csv(index=False))
    assert [float(amount) for _, amount, _ in rows] == list(SALES.amount)
    assert table.skipped_rows == {"total": len(frame) - len(SALES)}


def test_totals_are_removed_in_locale_formats_and_short_tables(tmp_path):
    frame = pd.concat([SALES, build_total_row(SALES).assign(y=1)])
    frame["amount"] = [f"{n:_.2f} €".replace(".", ",").replace("_", ".") for n in frame.amount]
    assert len(read_file(tmp_path, frame.to_csv(index=False, sep=";"))[1]) == len(SALES)
    short = pd.concat([SALES[:6], build_total_row(SALES[:6]).assign(y="Total")])
    assert len(read_file(tmp_path, short.to_csv(index=False))[1]) == 6


def test_count_row_is_removed_from_a_text_only_table(tmp_path):
    assert len(read_file(tmp_path, "y,a\n" + "no,x\nyes,z\n" * 10 + "Summe,20\n")[1]) == 20


@pytest.mark.parametrize(
    "last",
    [("Total", 55.5, 1), ("north", 250_000.0, 1), ("north", 55.5, 2)],
    ids=["a brand called Total", "an outlier", "a class of its own"],
)
def test_a_real_last_record_is_kept(tmp_path, last):
    text = SALES.to_csv(index=False) + ",".join(map(str, last))
    assert len(read_file(tmp_path, text)[1]) == len(SALES) + 1


@pytest.mark.parametrize(
    "outcomes",
    [[0] * 50 + [90, 90, 130, 170, 220, 260, 400, 900], [1e-12 * k for k in range(1, 59)]],
    ids=["sorted claims", "tiny amounts"],
)
def test_numeric_outcome_keeps_all_records(tmp_path, outcomes):
    text = pd.DataFrame({"shop": SALES.shop[:58], "y": outcomes}).to_csv(index=False)
    assert len(read_file(tmp_path, text)[1]) == 58


def test_total_is_found_when_the_first_amounts_are_blank(tmp_path):
    lines = ["north;;no"] * 40 + [f"south;{number},5 €;yes" for number in range(40)]
    text = "\n".join(["shop;amount;y", *lines, "All;800,0 €;yes"])
    assert read_file(tmp_path, text)[0].skipped_rows == {"total": 1}
