"""Databases that earlier versions wrote, of 300 records each, with a user's table named `mine`.

| file in tests/support/stored | commit  | contents                                    |
| format_1             | 85228d3 | two rows in `decisions`                     |
| format_2             | 45c642d | lacks some later tables of format 2         |
| format_2_grouped     | df71dde | a group column, but no count of entities    |

Those of format 2 were compacted after their work tables were dropped.
"""

import lzma
from contextlib import closing
from html import unescape

import duckdb
import pandas as pd
import pytest

from headroom import migrations
from headroom.errors import InputError
from headroom.migrations import CURRENT_FORMAT_VERSION
from headroom.report import write_report_from_file
from headroom.report.reader import ResultReader
from headroom.results import Results
from tests.support.builds import PROJECT, build

MIXED_CELLS_SECTION = '<section id="mixed_cells">'
EXPECTED_PHRASES = {
    "format_1": [
        "<b>Overall: cannot tell.</b>",
        '<b>For flagging "yes": cannot tell.</b>',
        "<figcaption>Accuracy",
        '<section id="flagging">',
        MIXED_CELLS_SECTION,
    ],
    "format_2": ["Keep modelling", "With 3,000 records, ten times", MIXED_CELLS_SECTION],
    "format_2_grouped": ["With 3,000 records, ten times", "<code>anchor_lifts</code>"],
}


def unpack_database(name, directory, update_sql=None):
    database = directory / "headroom.duckdb"
    archive = PROJECT / f"tests/support/stored/{name}.duckdb.xz"
    database.write_bytes(lzma.decompress(archive.read_bytes()))
    if update_sql:
        with duckdb.connect(database) as connection:
            connection.execute(update_sql)
    return database


def render_report(database):
    return unescape(write_report_from_file(database, None).read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED_PHRASES)
def test_a_read_only_old_database_gives_its_whole_report_and_is_not_modified(tmp_path, name):
    database = unpack_database(name, tmp_path)
    database.chmod(0o444)
    content = database.read_bytes()
    html = render_report(database)
    assert database.read_bytes() == content
    for phrase in ['data-step="own"', 'data-step="target"', *EXPECTED_PHRASES[name]]:
        assert phrase in html
    with duckdb.connect(database, read_only=True) as connection:
        statements = connection.sql("select statement from summary").fetchall()
    text = html.replace("<b>", "").replace("</b>", "")
    assert "The table has 300 records" in text
    assert [statement for (statement,) in statements if statement not in text] == []


def test_a_pickle_without_summary_sections_prints_its_decision(tmp_path):
    results = Results.__new__(Results)
    results.__setstate__(("main", unpack_database("format_2", tmp_path).read_bytes()))
    assert repr(results).startswith("Keep modelling")
    assert "The table has" not in repr(results)


@pytest.mark.parametrize("name", ["format_1", "format_2"])
def test_a_users_table_is_not_read_in_place_of_a_later_result_table(tmp_path, name):
    expected = render_report(unpack_database(name, tmp_path))
    create_table = "create table anchor_lifts as select 'not a result' as mine"
    assert render_report(unpack_database(name, tmp_path, create_table)) == expected


@pytest.mark.parametrize(
    ("update_sql", "is_shown"),
    [
        (None, False),
        ("update run set group_column = null", True),
        ("alter table largest_mixed_cells add column entities bigint default 5", True),
        ("alter table largest_mixed_cells add column entities bigint default 4", False),
    ],
)
def test_mixed_cells_are_shown_only_with_five_known_entities(tmp_path, update_sql, is_shown):
    html = render_report(unpack_database("format_2_grouped", tmp_path, update_sql))
    assert (MIXED_CELLS_SECTION in html) == is_shown


def test_a_future_format_is_refused(tmp_path):
    version = CURRENT_FORMAT_VERSION + 1
    update_sql = f"update run set format_version = {version}; drop table summary"
    database = unpack_database("format_2_grouped", tmp_path, update_sql)
    with pytest.raises(InputError, match=f"format_version {version}, .* Upgrade Headroom"):
        render_report(database)
    assert not database.with_suffix(".html").exists()


def test_a_migration_sees_the_tables_as_the_preceding_ones_left_them(tmp_path, monkeypatch):
    scripts = [
        "-- Format 1: rewrites run\nselect 0 as records",
        "-- Format 2: rewrites run\nselect records + 1 as records from run",
        "-- Format 2: adds totals\nselect records from run",
        "-- Format 2: rewrites run\nselect 2 * records as doubled from totals -- A comment.",
    ]
    paths = [tmp_path / f"{index}.sql" for index in range(len(scripts))]
    for path, script in zip(paths, scripts, strict=True):
        path.write_text(script)
    monkeypatch.setattr(
        migrations, "load_migrations", lambda: list(map(migrations.parse_migration, paths))
    )
    with (
        duckdb.connect(unpack_database("format_2", tmp_path), read_only=True) as connection,
        closing(ResultReader(connection, "main")) as reader,
    ):
        assert reader.fetch_rows("from totals, run") == [{"records": 301, "doubled": 602}]
        assert connection.sql("select records from run").fetchall() == [(300,)]


@pytest.mark.parametrize(
    ("name", "expected_history"), [("format_1", {80}), ("format_2_grouped", {300, 80})]
)
def test_a_released_format_accepts_a_new_build(tmp_path, name, expected_history):
    add_work_tables = """
        create schema if not exists main_headroom_work;
        create table main_headroom_work.headroom_obsolete as select 1;
        create table main_headroom_work.notes as select 1
    """
    database = unpack_database(name, tmp_path, add_work_tables)
    records = pd.DataFrame({"x": list("aabb") * 20, "y": list("pqqq") * 20})
    result = build(records, outcome="y", estimators=[], database=database)
    assert result["run"].format_version[0] == CURRENT_FORMAT_VERSION
    assert result["run"].records[0] == 80
    assert len(result["decisions"]) == 1
    assert result["mine"].answer[0] == 42
    assert set(result["history"].records) == expected_history
    table_names = set(result["information_schema.tables"].table_name)
    assert table_names & {"headroom_obsolete", "notes"} == {"notes"}
