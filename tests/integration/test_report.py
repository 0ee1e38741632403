"""The HTML report, as rendered by headless Chromium."""

import re
import shutil
from functools import cache
from itertools import combinations

import duckdb
import numpy as np
import pandas as pd
import pytest
from jinja2 import Template

from headroom.errors import InputError
from headroom.report import render_first_page, resolve_report_path, write_report_from_file
from headroom.report.axes import fit_axis
from headroom.report.formatting import (
    Metric,
    format_segment_labels,
    format_time_labels,
    format_value,
    split_verdict,
    strip_directories,
    truncate_names,
)
from headroom.report.page import OptionalBytecodeCache, get_environment
from headroom.runtime import plugin
from headroom.settings import replace_setting_names
from tests.support.builds import PROJECT, BuildError, build

MARKUP_TEXT = "</svg><script>alert(1)</script>{{ 7 * 7 }} &amp; \"'" + "W" * 200
TWO_ROWS = pd.DataFrame({"x": ["a", "b"], "y": ["no", "yes"]})
GET_BOUNDING_BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"


@cache
def build_binary_outcome():
    """With predictions that ignore `b`, a target, candidates, and no effect of `a` in 2017."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 3, (7200, 5)), columns=list("abcde"))
    table["year"] = rng.integers(2012, 2018, len(table))
    probability = np.where(table.year == 2017, 0.25, 0.05 + 0.2 * table.a) + 0.5 * (table.b == 2)
    table["y"] = np.where(rng.random(len(table)) < probability, "Dr. X", "no")
    return build(
        table.assign(guess=0.2 + 0.2 * table.a),
        outcome="y",
        estimators=["xgboost"],
        shuffles=9,
        time="year",
        predictions={"Dr. X": "guess"},
        target={"roc_auc": 0.58},
        candidates=["d", "e"],
    )


@cache
def build_fifty_markup_classes():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({f"x{MARKUP_TEXT}": rng.choice([MARKUP_TEXT, "b"], 500), "constant": "c"})
    table[MARKUP_TEXT] = [f"{MARKUP_TEXT}{n % 50}" for n in range(len(table))]
    result = build(table, outcome=MARKUP_TEXT, estimators=[], shuffles=9, metric="log_loss")
    # The report reads only the results, so 300 features need no build of their own.
    with duckdb.connect(result.database) as connection:
        connection.execute("""
            insert into feature_information by name
            select feature || range as feature, range / 1000 - 0.1 as bits
            from feature_information, range(149);
            update run set features = (select list(feature) from feature_information);
            update largest_mixed_cells set features = (select map(features, features) from run)
        """)
    write_report_from_file(result.database, None)
    return result


@cache
def build_thirty_sampled_records():
    """A sample in the layout of Spark's export, with no duplicate feature vectors."""
    table = pd.DataFrame({"x": np.sqrt(np.arange(30)), "y": ["no", "yes"] * 15}).assign(
        headroom_count="1",
        headroom_row_key=range(30),
        headroom_cell_chance=0.1,
        headroom_record_chance=0.1,
        headroom_all_records=300,
    )
    return build(table, outcome="y", estimators=[], shuffles=9)


@cache
def build_number_outcome():
    rng = np.random.default_rng(2)
    table = pd.DataFrame(rng.integers(0, 4, (900, 4)), columns=["a", "b", "c", "year"])
    table["guess"] = 1e9 + 2000 * table.a
    table["y"] = table.guess + 5000 * (table.b == 0) + rng.normal(0, 1500, len(table))
    settings = {"time": "year", "predictions": "guess", "target": {"rmse": 1000}}
    return build(table, outcome="y", estimators=["xgboost"], shuffles=9, **settings)


SCORED_BUILDS = [build_binary_outcome, build_fifty_markup_classes, build_number_outcome]
ALL_BUILDS = [*SCORED_BUILDS, build_thirty_sampled_records]


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report in a phone's viewport. `update_sql` first modifies a copy of the results."""
    page = browser.new_page(viewport={"width": 340, "height": 700})
    page.set_default_timeout(10_000)

    def open_page(result, update_sql=None):
        report = result.database.with_suffix(".html")
        if update_sql:
            copy = shutil.copy(result.database, tmp_path / "changed.duckdb")
            with duckdb.connect(copy) as connection:
                connection.execute(update_sql)
            report = write_report_from_file(copy, None)
        page.goto(report.as_uri())
        return page

    yield open_page
    page.close()


def get_centres(page, selector, coordinate="x", dimension="width"):
    return [
        box[coordinate] + box[dimension] / 2
        for box in page.locator(selector).evaluate_all(GET_BOUNDING_BOXES)
    ]


def fit_pixel_scale(page, selector, coordinate="x", dimension="width"):
    """Return a linear map from values to pixels, fitted to the tick labels at `selector`."""
    labels = page.locator(selector).all_text_contents()
    ticks = [float(text.replace("%", "e-2").replace("k", "e3")) for text in labels]
    return np.polynomial.Polynomial.fit(
        ticks, get_centres(page, selector, coordinate, dimension), 1
    )


@pytest.mark.parametrize("get_build", ALL_BUILDS)
def test_the_report_opens_with_the_answer_and_holds_the_whole_summary(open_report, get_build):
    page, summary = open_report(get_build()), get_build()["summary"].query("topic != 'findings'")
    assert set(summary.statement) <= set(page.locator("main :is(p, p > span)").all_text_contents())
    assert page.locator("h1 + p").text_content() == summary.statement[0]
    text = page.locator("main").text_content()
    assert all(message in text for message in get_build()["findings"].message)
    assert not re.search(r"\b(None|nan|inf)\b", text)


@pytest.mark.parametrize("get_build", ALL_BUILDS)
def test_user_text_is_escaped_and_nothing_is_fetched(open_report, get_build):
    page = open_report(get_build())
    assert page.locator("script, img, link, iframe, [href]:not([href^='#']), [src]").count() == 0
    assert get_build()["run"].outcome[0][:25] in page.locator("h1").text_content()
    assert str(get_build().database.parent) not in page.content()


@pytest.mark.parametrize("get_build", SCORED_BUILDS)
def test_the_first_chart_plots_each_score_at_its_axis_position(open_report, get_build):
    result, page = get_build(), open_report(get_build())
    to_pixel = fit_pixel_scale(page, ".steps .tick")

    def fetch_primary_rows(table):
        return result.sql(f"from {table} semi join decisions using (metric)")

    ceiling, options = fetch_primary_rows("ceilings"), fetch_primary_rows("options")
    sign = -1 if ceiling.metric[0] in ("log_loss", "rmse") else 1
    expected = {
        ".baseline": ceiling.baseline,
        ".achieved": ceiling.achieved,
        ".ceiling": (ceiling.ceiling_low + ceiling.ceiling_high) / 2,
        ".own": fetch_primary_rows("model_audit").score,
        ".target.mark": fetch_primary_rows("targets").target,
        ".forecast.mark": options.from_score + sign * options.gain,
        ".forecast.whisker": options.from_score + sign * (options.gain_low + options.gain_high) / 2,
    }
    for selector, values in expected.items():
        actual = sorted(get_centres(page, f".steps {selector}"))
        assert actual == pytest.approx(sorted(map(to_pixel, values)), abs=1.5), selector


def test_a_target_that_the_users_model_misses_is_not_called_reached(open_report):
    page = open_report(build_binary_outcome())
    assert build_binary_outcome()["targets"].status[0] == "reached"
    assert "not by your model" in page.locator("[data-step=target]").text_content()


def test_the_contents_link_to_the_evidence_sections_in_order(open_report):
    page = open_report(build_binary_outcome())
    order = page.locator("main > [id]").evaluate_all("nodes => nodes.map(node => node.id)")
    assert order[:5] == ["answer", "learning_curve", "audit", "labels", "contents"]
    links = page.locator("nav a").all()
    assert [link.get_attribute("href")[1:] for link in links] == order[5:]
    links[3].click()
    assert page.locator(":target > h3").text_content() == links[3].text_content()
    assert 'b is "2"' in page.locator("#audit figure").text_content()


def test_the_learning_curve_ends_in_the_tenfold_forecast(open_report):
    page = open_report(build_binary_outcome())
    option = build_binary_outcome().sql(
        "from options where option like 'ten%' and metric = 'roc_auc'"
    )
    to_pixel = fit_pixel_scale(page, "#learning_curve [text-anchor=end]", "y", "height")
    actual = get_centres(page, "#learning_curve figure .forecast.mark", "y", "height")
    assert actual[-1] == pytest.approx(to_pixel(option.from_score[0] + option.gain[0]), abs=2)


def test_the_neighbours_chart_draws_the_lift_that_its_sentence_quotes(open_report):
    page = open_report(build_binary_outcome(), "update neighbour_rates set lift = 0.5")
    quoted = re.search(r"([\d.]+) times as likely", page.locator("#neighbours").text_content())
    lift = build_binary_outcome()["anchor_lifts"].lift[0]
    assert float(quoted[1]) == round(lift, 1)
    to_pixel = fit_pixel_scale(page, "#neighbours [text-anchor=end]", "y", "height")
    actual = get_centres(page, "#neighbours figure .achieved.mark", "y", "height")
    assert actual[0] == pytest.approx(to_pixel(lift), abs=2)


def test_periods_are_labelled_by_date_and_a_significant_drop_is_reported(open_report):
    scores = build_binary_outcome().sql(
        "from period_scores where rule = 'reference' and metric = 'roc_auc'"
    )
    earlier = np.average(scores.value[:-1], weights=scores.records[:-1])
    page = open_report(build_binary_outcome())
    years = page.locator("#periods figure span > bdi").all_text_contents()
    assert years == [str(year) for year in range(2013, 2018)]
    assert page.locator("#periods figure .own.mark").count() == len(years)
    answer = " ".join(page.locator("#periods p").first.text_content().split())
    assert answer.startswith("No: the latest period")
    assert f"{scores.value.iloc[-1]:.3f} where “year” is 2017, against {earlier:.3f}" in answer
    page = open_report(
        build_binary_outcome(), "update period_scores set value = 0.7 + period / 1000"
    )
    assert page.locator("#periods p b").text_content().startswith("Yes")
    noisy_drop = "update period_scores set value = if(period = 3, 0.5, 0.7), standard_error = 0.1"
    answer = open_report(build_binary_outcome(), noisy_drop).locator("#periods p").first
    assert re.match(r"\s*Cannot tell.* is 0\.500", answer.text_content(), re.DOTALL)


@pytest.mark.parametrize(
    ("first_times", "expected_labels"),
    [
        (["2020-01-01 09:30:15", "2020-02-01 00:00:00"], ["2020-01-01", "2020-02-01"]),
        (["2020-01-01 09:30:15", "2020-01-01 10:00:00"], ["2020-01-01 09:30", "2020-01-01 10:00"]),
        (["09:30:15", "09:30:16"], ["09:30:15", "09:30:16"]),
    ],
)
def test_period_labels_are_as_coarse_as_keeps_them_distinct(first_times, expected_labels):
    labels = format_time_labels([{"first_time": time, "last_time": time} for time in first_times])
    assert [labels[time] for time in first_times] == expected_labels


def test_a_segments_label_keeps_its_values_however_long_its_names_are():
    names = ["a" * 300, "b" * 300]
    segments = [
        {"segment": f'{names[0]} is "p" and {names[1]} is "{value}"', "features": names}
        for value in "rs"
    ]
    labels = format_segment_labels(segments, truncate_names(names))
    assert [re.findall('"(.)"', label) for label in labels] == [["p", "r"], ["p", "s"]]


def test_no_figure_leaves_the_range_of_a_score_or_is_a_negative_zero():
    assert fit_axis([0.9997, 0.9999]).high == 1
    assert format_value(-0.0) == "0.0000"


def test_a_shortened_name_is_shown_in_full_and_no_class_count_is_cut(open_report):
    page = open_report(build_fifty_markup_classes())
    assert MARKUP_TEXT in page.locator("#names bdi").all_text_contents()
    assert re.search(r"”: \d+ and \d+ more\)", page.locator("#mixed_cells details").text_content())


def test_a_ceiling_at_a_perfect_score_has_no_figure(open_report):
    page = open_report(build_binary_outcome(), "update ceilings set ceiling_high = 1")
    assert not re.search(r"\d", page.locator("[data-step=ceiling]").text_content())


def test_settings_are_named_as_the_interface_names_them(tmp_path):
    database = shutil.copy(build_number_outcome().database, tmp_path / "copy.duckdb")
    with duckdb.connect(database) as connection:
        connection.execute("update summary set statement = 'Use headroom_held_out.'")
    for interface, name in {"dbt": "headroom_held_out", "command": "--held-out"}.items():
        assert f"Use {name}." in write_report_from_file(database, None, interface).read_text(
            "utf-8"
        )


def test_a_number_outcome_has_its_sections_and_the_summarys_score_format(open_report):
    page = open_report(build_number_outcome())
    actual = page.locator("section:has(figure)").evaluate_all("nodes => nodes.map(node => node.id)")
    assert " ".join(actual) == (
        "answer learning_curve audit ceilings features shift subsets estimators periods "
        "bounds mixed_cells rules shuffles"
    )
    notes = " ".join(page.locator("details .note").all_text_contents())
    assert not re.search(r"(?i)\bclass|accuracy", notes)
    user_score = page.locator("[data-step=own] b").text_content()
    assert (
        user_score == f"{build_number_outcome()['model_audit'].set_index('metric').score.rmse:,.0f}"
    )
    assert f"an RMSE of {user_score}" in page.locator(".decision + p").text_content()


def test_the_sample_warning_comes_first_and_thirty_records_get_no_chart(open_report):
    page = open_report(build_thirty_sampled_records())
    assert (
        page.locator("h1 + .caution")
        .text_content()
        .startswith("Warning: Spark handed over a sample")
    )
    assert page.locator("figure").count() == 0
    assert "Collect at least 50" in page.locator(".decision").text_content()
    page = open_report(build_thirty_sampled_records(), "update decisions set reason = 'finding'")
    assert page.locator("figure").count() == 0


def test_a_ceiling_past_the_hindsight_bound_is_explained(open_report):
    for bound, is_explained in (("ceiling_high - 0.01", True), ("ceiling_high", False)):
        page = open_report(build_binary_outcome(), f"update ceilings set hindsight_bound = {bound}")
        assert ("can pass it" in page.locator("#ceilings").text_content()) == is_explained


def test_truncated_names_are_distinct(open_report):
    page = open_report(build_fifty_markup_classes())
    for selector in ("#features figure bdi", "#mixed_cells .legend bdi", "#rules figure span"):
        labels = page.locator(selector).all_text_contents()
        assert len(set(labels)) == len(labels) > 5
        assert max(map(len, labels)) < 80
    names = [f"{'x' * 70}{first}{'y' * 70}{second}" for first in "ab" for second in "ab"]
    assert len(set(truncate_names(names).values())) == 4


@pytest.mark.parametrize("get_build", SCORED_BUILDS)
def test_no_label_is_clipped_or_overlapped_in_a_phone_viewport(open_report, get_build):
    page = open_report(get_build())
    page.locator("details").evaluate_all("nodes => nodes.forEach(node => node.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    for figure in page.locator("figure").all():
        boxes = figure.locator("text").evaluate_all(GET_BOUNDING_BOXES)
        assert all(box["left"] >= 0 and box["right"] <= 340 for box in boxes)
        for first, second in combinations(boxes, 2):
            overlap_width = min(first["right"], second["right"]) - max(
                first["left"], second["left"]
            )
            overlap_height = min(first["bottom"], second["bottom"]) - max(
                first["top"], second["top"]
            )
            assert min(overlap_width, overlap_height) <= 1, figure.text_content()


MANY_WARNINGS = """
    insert into summary
    select 'warning', repeat('A long warning. ', 12), -range, 'answer' from range(5);
    insert into options
    select options.* replace ([columns[1] || range] as columns) from options, range(2)
    where len(columns) = 1
"""


@pytest.mark.parametrize("update_sql", [None, MANY_WARNINGS], ids=["default", "many_warnings"])
def test_the_first_page_prints_on_one_sheet(open_report, update_sql):
    page = open_report(build_binary_outcome(), update_sql)
    page.locator("main > :not(#answer)").evaluate_all(
        "nodes => nodes.forEach(node => node.remove())"
    )
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_tables_are_collapsed_on_screen_and_expanded_in_print(open_report):
    page = open_report(build_binary_outcome())
    check_visibility = "table => table.checkVisibility()"
    table = page.locator("#ceilings table")
    assert not table.evaluate(check_visibility)
    page.emulate_media(media="print")
    assert table.evaluate(check_visibility)


def test_marks_are_legible_in_chromiums_automatic_dark_mode(open_report):
    page = open_report(build_binary_outcome())
    page.emulate_media(color_scheme="null")
    page.context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})

    def measure_brightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{style}")
        return np.mean([int(part) for part in re.findall(r"\d+", colour)])

    assert measure_brightness("main", "backgroundColor") < 40
    assert measure_brightness(".baseline", "stroke") > 200


def test_the_first_page_changes_neither_the_notebooks_styles_nor_the_connection(open_report):
    with duckdb.connect(build_binary_outcome().database, read_only=True) as connection:
        connection.execute("use main_headroom_store")
        html = render_first_page(connection, "main")
        assert connection.sql("select current_schema()").fetchall() == [("main_headroom_store",)]
    page = open_report(build_binary_outcome())
    answer = page.locator("#answer").text_content()
    notebook = "<div id=host><h1>a</h1><p class='note decision'><svg class=baseline /></div>"
    styles = """nodes => nodes.map(getComputedStyle).map(style =>
        [...style].filter(name => !/height|block-size|origin/.test(name))
            .map(name => style.getPropertyValue(name)).join())"""
    page.set_content(notebook)
    before = page.locator("html, body, #host *").evaluate_all(styles)
    page.set_content(notebook + html)
    assert page.locator("html, body, #host *").evaluate_all(styles) == before
    assert page.locator("#answer").text_content() == replace_setting_names(answer)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("/home/ann/secret/loans.csv", "loans.csv"),
        ("C:\\Users\\ann\\loans", "loans"),
        ("../secret/loans/*.parquet", "loans/*.parquet"),
        ("shop.orders", "shop.orders"),
        ("Crashes of 2014/15", "Crashes of 2014/15"),
    ],
)
def test_the_header_names_the_file_without_its_directories(source, name):
    assert strip_directories(source) == name


def test_a_full_stop_in_a_class_does_not_end_the_verdict():
    verdict = 'For flagging "Dr. X": cannot tell.'
    assert split_verdict(f"{verdict} So: stop.") == (verdict, " So: stop.")


def test_a_users_file_is_refused_before_any_work(tmp_path):
    (tmp_path / "headroom.html").write_text("mine")
    database = tmp_path / "headroom.duckdb"
    with pytest.raises(BuildError, match="which Headroom did not make"):
        build(TWO_ROWS, outcome="y", database=database)
    assert (tmp_path / "headroom.html").read_text() == "mine"
    with duckdb.connect(database) as connection:
        assert connection.sql("from duckdb_tables()").fetchall() == []
    with pytest.raises(InputError, match="the report needs the name"):
        resolve_report_path(tmp_path / "results.html")


def test_a_failed_report_keeps_the_results(tmp_path, monkeypatch):
    monkeypatch.setattr(plugin, "write_report", lambda *_: 1 / 0)
    database = tmp_path / "headroom.duckdb"
    (old := tmp_path / "headroom.html").write_text('<meta name="generator" content="Headroom">')
    with pytest.raises(BuildError, match="results are published, but not their report"):
        build(TWO_ROWS, outcome="y", estimators=[], database=database)
    assert not old.exists()
    assert "The table has 2 records" in write_report_from_file(database, None).read_text("utf-8")


@pytest.mark.parametrize("tick_format", ["number", "percent", "integer"])
def test_an_axis_covers_its_values_with_two_to_seven_distinct_ticks(tick_format):
    rng = np.random.default_rng(0)
    for _ in range(300):
        values = rng.choice([0, 1]) + rng.normal(size=rng.integers(1, 4)) * 10 ** rng.uniform(-9, 9)
        values = values.round() if tick_format == "integer" else values
        axis = fit_axis(values, tick_format)
        assert all(-0.01 <= axis.to_position(value) <= 100.01 for value in values)
        assert 2 <= len(axis.ticks) <= 7
        assert axis.ticks == sorted(set(axis.ticks))
        axis = fit_axis(values, tick_format, tight=True)
        assert all(-0.01 <= axis.to_position(value) <= 100.01 for value in [*values, *axis.ticks])
        assert 2 <= len(axis.ticks) <= 7
        axis = fit_axis(abs(values) + 1, log=True)
        assert all(0 <= axis.to_position(value) <= 100 for value in [*abs(values) + 1, *axis.ticks])


def test_an_unusable_cache_directory_does_not_fail_the_report(tmp_path):
    (tmp_path / "file").touch()
    bytecode_cache = OptionalBytecodeCache(str(tmp_path / "file" / "templates"))
    environment = get_environment().overlay(bytecode_cache=bytecode_cache, cache_size=0)
    assert "light-dark" in environment.get_template("document.css").render()


@pytest.mark.parametrize(
    ("is_percent", "unit_decimals"), [(True, None), (False, None), (False, 0), (False, 2)]
)
def test_the_report_formats_scores_and_gains_as_the_summary_does(is_percent, unit_decimals):
    """Renders the dbt macros without dbt. A metric's traits are columns of the query."""
    paths = ["macros/formatting/text.sql", "macros/formatting/scores.sql"]
    sql = Template(
        "".join((PROJECT / path).read_text("utf-8") for path in paths)
        + """
        {% macro headroom_has_metric_trait(trait, metric) %}{{ trait }}{% endmacro %}
        select
            value,
            {{ headroom_format_score('metric', 'value') }},
            {{ headroom_format_gain('metric', 'value') }}
        from (
            select
                unnest($values)::double as value, 'any' as metric, $is_percent as is_percent,
                $unit_decimals::integer as amount_decimals, 1 as flag_records,
                amount_decimals is not null as has_units
        )
        """
    ).render()
    ties = [numerator / 2000 for numerator in range(2001)] + [2.5, 1234.125]
    near_zero = [mantissa * 10.0**-exponent for mantissa in (1, 4, 5) for exponent in range(1, 12)]
    values = [*ties, *near_zero, *(1 - value for value in near_zero), 1e9 + 0.5]
    parameters = {
        "values": [*values, *(-value for value in values if value)],
        "is_percent": is_percent,
        "unit_decimals": unit_decimals,
    }
    metric = Metric("any", "any", 1, None, None, is_percent, None, unit_decimals)
    with duckdb.connect() as connection:
        for value, score, gain in connection.execute(sql, parameters).fetchall():
            assert (metric.format_score(value), metric.format_gain(value)) == (score, gain), value
