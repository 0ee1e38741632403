"""What `make docs` shows after a build on the user's table."""

import json
import re
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from headroom.settings import load_settings
from tests.support.builds import PROJECT, build

# The site draws labels at 24 px, and then zooms the graph to fit the window.
LABEL_PIXELS, MIN_LABEL_PIXELS = 24, 9
LIST_VISIBLE_NODES = "window.graph.nodes(':visible').map(node => node.id()).sort().join()"


@pytest.fixture(scope="module")
def target_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    rows = np.arange(120)
    records = pd.DataFrame({"plan_tier": rows % 3, "region": rows % 7, "y": rows % 5 > 1})
    # The reader's query lists the partition keys, which are entity keys here.
    path = directory / "visits"
    records.assign(patient=[f"zq7{row % 4}" for row in rows]).to_parquet(
        path, partition_cols="patient"
    )
    database = build(path, outcome="y", group="patient", estimators=[], shuffles=0).database
    path.rename(directory / "moved")
    command = [Path(sys.executable).with_name("dbt"), "docs", "generate", "--quiet"]
    command += ["--target-path", directory, "--log-path", directory]
    command += ["--vars", json.dumps({"headroom_database": str(database)})]
    subprocess.run(command, cwd=PROJECT, check=True)
    return directory


@pytest.fixture(scope="module")
def site_url(target_directory):
    """Serve the site as `dbt docs serve` does."""
    handler = partial(SimpleHTTPRequestHandler, directory=target_directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def overview(browser, site_url):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.route(lambda url: not url.startswith(site_url), lambda route: route.abort())
    page.goto(site_url)
    expect(page.locator(".panel-body a").first).to_be_visible(timeout=30_000)
    yield page
    page.close()


def load_artifact(directory, name):
    return json.loads((directory / f"{name}.json").read_text("utf-8"))


def list_links(page):
    return page.locator(".panel-body a").evaluate_all("all => all.map(a => a.getAttribute('href'))")


def test_the_sql_is_compiled_for_the_last_build_without_opening_a_file(target_directory):
    nodes = load_artifact(target_directory, "manifest")["nodes"].values()
    compiled = "".join(node.get("compiled_code") or "" for node in nodes)
    assert "plan_tier" in compiled
    assert f"records of {target_directory / 'visits'}" in compiled
    assert "french_crashes" not in compiled
    assert "zq7" not in compiled


def test_every_column_upstream_of_the_decision_is_described(target_directory):
    manifest, catalog = (load_artifact(target_directory, name) for name in ("manifest", "catalog"))
    decisions = "model.headroom.headroom_decisions"
    upstream = {decisions, *nx.descendants(nx.DiGraph(manifest["parent_map"]), decisions)}
    # The raw models are temporary, and so are not in the catalog.
    keys = upstream & catalog["nodes"].keys()
    assert len(keys) > 30
    undescribed = [
        f"{key}.{name}"
        for key in sorted(keys)
        for name in catalog["nodes"][key]["columns"]
        if not manifest["nodes"][key]["columns"].get(name, {}).get("description")
        # Of numbered columns such as word1 and word2, the first describes all.
        and not re.search(r"[2-9]$|\d\d$", name)
    ]
    assert undescribed == []


def test_every_setting_is_described(overview):
    overview.get_by_role("link", name="your settings").click()
    for name in load_settings():
        matches = overview.get_by_text(f"headroom_{name}", exact=True)
        expect(matches.filter(visible=True).first).to_be_visible()


def read_graph(page, selection):
    """Wait for the graph of `selection`, and return the size of its labels in pixels."""
    expected = [f"model.headroom.{name}" for name in re.findall(r"headroom_\w+", selection)]
    page.wait_for_function(
        """expected => window.graph?.nodes(':visible').length > 1 && !window.graph.animated()
        && expected.every(id => window.graph.getElementById(id).visible())""",
        arg=expected,
    )
    return LABEL_PIXELS * page.evaluate("window.graph.zoom()")


def test_a_graph_link_opens_each_time_and_every_graph_is_readable(overview):
    links = [link for link in list_links(overview) if "graph.html" in link]
    selections = [unquote(link.partition("?")[2]) for link in links]
    assert len(links) > 10
    for is_last in (False, True):
        overview.locator(f".panel-body a[href='{links[0]}']").click()
        overview.wait_for_url(re.compile("g_v=1"))
        label_pixels = {selections[0]: read_graph(overview, selections[0])}
        if not is_last:
            overview.locator("[ng-click='closeGraph()']:visible").click()
    # Typing a selection draws what its link does, without loading the site again.
    for selection in selections[1:]:
        previous = overview.evaluate(LIST_VISIBLE_NODES)
        overview.locator("[ng-model='selectorService.selection.dirty.include']").fill(selection)
        overview.keyboard.press("Enter")
        overview.wait_for_function(f"previous => {LIST_VISIBLE_NODES} != previous", arg=previous)
        label_pixels[selection] = read_graph(overview, selection)
    assert min(label_pixels.values()) < LABEL_PIXELS, "No graph was zoomed to fit."
    assert {key: size for key, size in label_pixels.items() if size < MIN_LABEL_PIXELS} == {}


def test_every_other_link_opens_its_page_and_the_steps_show_their_sql(overview):
    clauses = {
        "headroom_raw_row_counts": "group by p",
        "headroom_cell_outcomes": "group by cell_id, outcome_id",
        "headroom_bin_outcome_counts": "group by grouping sets",
        "headroom_subset_information": "group by grouping sets",
    }
    for link in (link for link in list_links(overview) if "graph.html" not in link):
        name = link.split(".")[-1]
        overview.locator(f".panel-body a[href='{link}']").first.click()
        expect(overview.locator(".app-title h1:visible")).to_contain_text(
            name.replace("headroom_report", "report")
        )
        if link.startswith("#!/model") and name in clauses:
            overview.get_by_text("Compiled", exact=True).click()
            expect(overview.locator("code-block pre")).to_contain_text(clauses.pop(name))
        overview.go_back()
    assert not clauses
